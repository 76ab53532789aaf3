import {
  EventField,
  EventKind,
  MINUTE,
  TRADE_SIZE,
  type BarFlaw,
  type CalendarName,
  type FactorSettings,
  type Instrument,
  type Micros,
  type Tape,
} from '@tranche/contracts';
import { BarMaker, type Failure } from './bar-maker';
import type { Factor } from './definition';
import { SnapshotReader, TradeReader } from './inputs';
import { Minutes, startOfMinute } from './minutes';
import { Series, type Window } from './series';
import { Watermarks } from './watermarks';

type PipelineInstrument = Series['instrument'] & Pick<Instrument, 'calendar'>;

export interface ClosedBar {
  /** An index into the instruments. */
  readonly instrument: number;
  /** The minute's end. */
  readonly time: Micros;
  /** By column, with NaN for null. The next bar overwrites them. */
  readonly values: Float64Array;
  /** Set where the bar cannot be trusted. */
  readonly flaw: BarFlaw | undefined;
}

export interface PipelineOptions {
  readonly instruments: readonly PipelineInstrument[];
  readonly settings: FactorSettings;
  /** From `factorsOf`. */
  readonly factors: readonly Factor[];
  /** Rows of other instruments only move the watermarks. Default: all. */
  readonly computes?: (instrument: PipelineInstrument) => boolean;
  /** For recorded data: the time of its last event, after which no empty minute is filled. */
  readonly endsAt?: Micros;
  readonly onBar: (bar: ClosedBar) => void;
  readonly onFailure: (failure: Failure) => void;
}

/** Turns a tape's events into minute bars. Files, backtests and the cluster all run this. */
export class Pipeline {
  readonly series: readonly Series[];
  readonly maker: BarMaker;
  readonly leftOut = { late: 0, outsideCalendar: 0, empty: 0 };
  readonly marks: Watermarks;
  /** No bar is due before this. */
  earliestEnd = Infinity;
  private readonly byIndex: (Series | undefined)[];
  private readonly trade = new TradeReader();
  private readonly snapshot = new SnapshotReader();
  private lastEnd = Infinity;

  constructor(private readonly options: PipelineOptions) {
    const { instruments, settings, computes = () => true, endsAt = Infinity } = options;
    const calendars = new Map<CalendarName, Minutes>(
      instruments.map(({ calendar }) => [calendar, new Minutes(calendar)]),
    );
    this.maker = new BarMaker(options.factors, options.onFailure);
    this.byIndex = instruments.map((it, index) =>
      computes(it) ? new Series(index, it, calendars.get(it.calendar)!, this.maker.newPast()) : undefined,
    );
    this.series = this.byIndex.filter((series) => series !== undefined);
    this.marks = new Watermarks(settings);
    this.endAt(endsAt);
  }

  get columns(): readonly string[] {
    return this.maker.columns;
  }

  /** When a silent feed will no longer be waited for. */
  get deadline(): Micros {
    return this.marks.deadlineOf(this.earliestEnd);
  }

  /** Takes a tape of recorded data, whose own times are the clock. */
  takeTape(tape: Tape): void {
    for (let offset = 0; offset < tape.length; offset = this.takeQuietTrades(tape, offset + (tape[offset]! | 0))) {
      const time = tape[offset + EventField.time]!;
      while (time > this.earliestEnd && time > this.deadline) this.passTime(this.deadline);
      this.take(tape, offset, time);
    }
  }

  /** Takes the event at `offset`, which arrives when the host's clock shows `now`. */
  take(tape: Tape, offset: number, now: Micros): void {
    const feed = (tape[offset + EventField.kind]! | 0) as EventKind;
    if (this.marks.hear(feed, tape[offset + EventField.time]!, now)) this.sweep();
    if (feed === EventKind.book) this.takeSnapshot(tape, offset);
    else this.takeTrade(tape, offset);
  }

  passTime(now: Micros): void {
    this.marks.passTime(now);
    this.sweep();
  }

  /** Says that the data ends at `time`. Open windows still close as time passes. */
  endAt(time: Micros): void {
    this.lastEnd = startOfMinute(time) + MINUTE;
    this.sweep();
  }

  /** Closes every window, at the end of the input. */
  finish(): void {
    this.endAt(Math.max(...this.marks.heardAt));
    while (this.deadline !== Infinity) this.passTime(this.deadline);
  }

  /** Gives every bar that is due. */
  sweep(): void {
    let earliest = Infinity;
    for (const series of this.series) earliest = Math.min(earliest, this.closeDue(series));
    this.earliestEnd = earliest;
  }

  /** Takes trades for as long as no minute can close on them, and gives the offset after the last. */
  private takeQuietTrades(tape: Tape, from: number): number {
    const { heardAt } = this.marks;
    const closesAt = this.marks.closesAt(EventKind.trade);
    let offset = from;
    for (; offset < tape.length && tape[offset + EventField.kind] === EventKind.trade; offset += TRADE_SIZE) {
      const time = tape[offset + EventField.time]!;
      if (time >= closesAt || time > this.earliestEnd) break;
      heardAt[EventKind.trade] = time;
      this.takeTrade(tape, offset);
    }
    return offset;
  }

  private takeTrade(tape: Tape, offset: number): void {
    const { trade } = this;
    const series = this.byIndex[tape[offset + EventField.instrument]! | 0];
    if (series === undefined) return;
    trade.read(tape, offset, series);
    const window = this.windowOf(series, EventKind.trade, trade.time);
    if (window !== undefined) this.maker.addTrade(series, window, trade);
  }

  private takeSnapshot(tape: Tape, offset: number): void {
    const { snapshot } = this;
    const series = this.byIndex[tape[offset + EventField.instrument]! | 0];
    if (series === undefined) return;
    snapshot.read(tape, offset, series);
    if (snapshot.isEmpty) return void this.leftOut.empty++;
    const window = this.windowOf(series, EventKind.book, snapshot.time);
    if (window === undefined) return;
    this.maker.addSnapshot(series, window, snapshot);
    if (snapshot.time < window.end - series.minutes.lastSnapshotWithin) return;
    // The bar stops waiting for snapshots. One more that comes while it waits for trades is still taken.
    series.progress.lastSnapshotOf = window.end;
    this.closeDue(series);
  }

  private windowOf(series: Series, feed: EventKind, time: Micros): Window | undefined {
    series.hasMoved = true;
    const current = feed === EventKind.trade ? series.tradeWindow : series.snapshotWindow;
    if (current !== undefined) {
      const { end } = current;
      if (time < end && time >= end - MINUTE && end > this.marks.closed[feed]) return current;
    }
    return this.moveOn(series, feed, time);
  }

  private moveOn(series: Series, feed: EventKind, time: Micros): Window | undefined {
    const { passed } = series.progress;
    const start = startOfMinute(time);
    if (start > passed[feed]) {
      passed[feed] = start;
      this.closeDue(series);
    }
    const window = this.findWindow(series, feed, series.minutes.barEndOf(start));
    const current = window?.end === passed[feed] + MINUTE ? window : undefined;
    if (feed === EventKind.trade) series.tradeWindow = current;
    else series.snapshotWindow = current;
    return window;
  }

  private findWindow(series: Series, feed: EventKind, end: Micros): Window | undefined {
    const { windows, passed } = series.progress;
    if (Number.isNaN(end)) return void this.leftOut.outsideCalendar++;
    if (end <= Math.max(passed[feed], this.marks.closed[feed], series.past.end)) return void this.leftOut.late++;
    let place = 0;
    while (place < windows.length && windows[place]!.end < end) place++;
    if (windows[place]?.end !== end) windows.splice(place, 0, this.maker.newWindow(series, end));
    this.earliestEnd = Math.min(this.earliestEnd, end);
    return windows[place];
  }

  /** Gives the end of the series' next bar. */
  private closeDue(series: Series): Micros {
    const { maker, marks } = this;
    const { windows, passed, lastSnapshotOf } = series.progress;
    const through = Math.min(
      Math.max(marks.closed[EventKind.trade], passed[EventKind.trade]),
      Math.max(marks.closed[EventKind.book], passed[EventKind.book], lastSnapshotOf),
    );
    let end = series.nextEnd(this.lastEnd);
    for (; end <= through; end = series.nextEnd(this.lastEnd)) {
      const isWhole = maker.close(series, windows[0]?.end === end ? windows.shift()! : maker.newWindow(series, end));
      const flaw = end <= marks.gapThrough ? 'gap' : isWhole ? undefined : 'factor_failed';
      series.hasMoved = series.hasClosed = true;
      series.tradeWindow = series.snapshotWindow = undefined;
      this.options.onBar({ instrument: series.index, time: end, values: maker.values, flaw });
    }
    return end;
  }
}
