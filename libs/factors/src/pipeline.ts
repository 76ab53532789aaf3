import {
  EventField,
  EventKind,
  MILLISECOND,
  MINUTE,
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

type PipelineInstrument = Series['instrument'] & Pick<Instrument, 'calendar'>;
type FeedKind = (typeof EventKind)[keyof typeof EventKind];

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

/** What the pipeline knows of the feed as a whole. Pairs are indexed by `EventKind`. */
export interface Watermarks {
  /** Every window that ends by then is closed. */
  readonly closed: [trades: Micros, snapshots: Micros];
  /** The host's time at the last row. */
  readonly heardAt: [trades: Micros, snapshots: Micros];
  /** Bars that end by then may lack rows. */
  gapThrough: Micros;
}

const FEEDS = [EventKind.trade, EventKind.book] as const;

/** Turns a tape's events into minute bars. Files, backtests and the cluster all run this. */
export class Pipeline {
  readonly series: readonly Series[];
  readonly maker: BarMaker;
  readonly leftOut = { late: 0, outsideCalendar: 0, empty: 0 };
  marks: Watermarks = { closed: [0, 0], heardAt: [0, 0], gapThrough: 0 };
  /** No bar is due before this. */
  earliestEnd = Infinity;
  private readonly byIndex: (Series | undefined)[];
  private readonly trade = new TradeReader();
  private readonly snapshot = new SnapshotReader();
  private readonly force: Micros;
  private readonly silence: Micros;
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
    this.force = Math.round(settings.forceTriggerMs * MILLISECOND);
    this.silence = Math.round(settings.silenceMs * MILLISECOND);
    this.endAt(endsAt);
  }

  get columns(): readonly string[] {
    return this.maker.columns;
  }

  /** When a silent feed will no longer be waited for. */
  get deadline(): Micros {
    const { closed, heardAt } = this.marks;
    const dueOf = (feed: FeedKind): Micros =>
      closed[feed] < this.earliestEnd ? Math.max(this.earliestEnd, heardAt[feed]) + this.silence : Infinity;
    return Math.min(dueOf(EventKind.trade), dueOf(EventKind.book));
  }

  /** Takes a tape of recorded data, whose own times are the clock. */
  takeTape(tape: Tape): void {
    for (let offset = 0; offset < tape.length; offset += tape[offset]! | 0) {
      const time = tape[offset + EventField.time]!;
      while (time > this.earliestEnd && time > this.deadline) this.passTime(this.deadline);
      this.take(tape, offset, time);
    }
  }

  /** Takes the event at `offset`, which arrives when the host's clock shows `now`. */
  take(tape: Tape, offset: number, now: Micros): void {
    const time = tape[offset + EventField.time]!;
    const feed = (tape[offset + EventField.kind]! | 0) as FeedKind;
    const series = this.byIndex[tape[offset + EventField.instrument]! | 0];
    const { closed, heardAt } = this.marks;
    heardAt[feed] = now;
    if (time >= closed[feed] + MINUTE + this.force) {
      closed[feed] = startOfMinute(time - this.force);
      this.sweep();
    }
    if (series === undefined) return;
    if (feed === EventKind.book) return this.takeSnapshot(series, tape, offset);
    const window = this.windowOf(series, feed, time);
    if (window === undefined) return;
    this.trade.read(tape, offset, series);
    this.maker.addTrade(series, window, this.trade);
  }

  passTime(now: Micros): void {
    const { closed, heardAt } = this.marks;
    const through = now - this.silence;
    for (const feed of FEEDS)
      if (heardAt[feed] <= through) closed[feed] = Math.max(closed[feed], startOfMinute(through));
    this.sweep();
  }

  /** Says that events are missing before one at `time`. */
  markGap(time: Micros): void {
    this.marks.gapThrough = startOfMinute(time) + MINUTE;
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

  private takeSnapshot(series: Series, tape: Tape, offset: number): void {
    const { snapshot } = this;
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

  private windowOf(series: Series, feed: FeedKind, time: Micros): Window | undefined {
    const { windows, passed } = series.progress;
    series.hasMoved = true;
    if (time >= passed[feed] + MINUTE) {
      passed[feed] = startOfMinute(time);
      this.closeDue(series);
    }
    const start = passed[feed];
    if (time >= start && windows.length > 0) {
      const latest = windows[windows.length - 1]!;
      if (latest.end === start + MINUTE && latest.end > this.marks.closed[feed]) return latest;
    }
    return this.findWindow(series, feed, series.minutes.barEndOf(startOfMinute(time)));
  }

  private findWindow(series: Series, feed: FeedKind, end: Micros): Window | undefined {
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
      this.options.onBar({ instrument: series.index, time: end, values: maker.values, flaw });
    }
    return end;
  }
}
