import {
  EventField,
  toIso,
  type FactorEvent,
  type Instrument,
  type Micros,
  type Refusal,
  type SeriesEvent,
  type Setup,
  type SignalEvent,
  type Tape,
} from '@tranche/contracts';
import {
  createFactorKind,
  FactorActor,
  FACTORS_KIND,
  SERIES_KIND,
  seriesOutboxKind,
  type ClosedBar,
  type FactorMessage,
  type SeriesMessage,
} from '@tranche/factors';
import type { Algorithms } from '@tranche/orders';
import { addressOf, type ActorKind, type Address, type Lifetime, type Shard, type Step } from '@tranche/runtime';
import { createSignalKind, signalAddress } from '@tranche/signals';
import type { Topology } from '../topology';
import { loadResearch, type FactorCode } from './factor-code';
import type { SeriesOutlet } from './series-outlet';

const BARS: FactorMessage = { type: 'bars' };
const SAVE: FactorMessage = { type: 'save' };

export interface FactorOptions {
  readonly factorCode?: FactorCode;
  /** In a cluster, bars and signals go here. It has to be among the shard's outlets. */
  readonly series?: SeriesOutlet;
  /** On the local host, they go straight to these. */
  readonly onBar?: (bar: ClosedBar) => void;
  readonly onSignal?: (signal: SignalEvent) => void;
  readonly refuseSubmit?: () => Refusal | undefined;
  /** For a run that will never recover: open windows are not stored. */
  readonly skipSaving?: boolean;
}

interface DeskOptions extends FactorOptions {
  readonly topology: Topology;
  readonly algorithms: Algorithms;
}

function factorEvent(
  { time, values, flaw }: ClosedBar,
  instrument: Instrument,
  columns: readonly string[],
): FactorEvent {
  const named: Record<string, number | null> = {};
  columns.forEach((column, index) => (named[column] = Number.isNaN(values[index]) ? null : values[index]!));
  const { venue, symbol } = instrument;
  return { type: 'factors', time: toIso(time), venue, symbol, values: named, ...(flaw && { flaw }) };
}

/** A shard's factor and signal actors, and the way from the feed to them and from them to the series store. */
export class FactorDesk {
  /** Absent on a shard that computes no factors. */
  actor: FactorActor | undefined;
  /** Set under a live feed, which can break for one instrument at a time. */
  lacksEvents: ((bar: ClosedBar) => boolean) | undefined;
  private readonly address: Address;
  private readonly outbox: Address;
  private shard!: Shard;
  private hasUnsaved = false;

  static async open(life: Lifetime, setup: Setup, options: DeskOptions): Promise<FactorDesk> {
    const desk = new FactorDesk(life, setup, options);
    await desk.load();
    return desk;
  }

  private constructor(
    private readonly life: Lifetime,
    private readonly setup: Setup,
    private readonly options: DeskOptions,
  ) {
    this.address = addressOf(FACTORS_KIND, life.shard);
    this.outbox = addressOf(SERIES_KIND, life.shard);
  }

  get kinds(): ActorKind[] {
    const { algorithms, onSignal, refuseSubmit } = this.options;
    const signals = createSignalKind({
      strategies: this.setup.strategies ?? [],
      positions: this.setup.positions,
      algorithms,
      refuseSubmit,
      onSignal: (signal, step) => (onSignal ? onSignal(signal) : this.keep([signal], step)),
    });
    return [createFactorKind(this.actor), seriesOutboxKind, signals];
  }

  /** No bar closes before this. */
  get nextBarEnd(): Micros {
    return this.actor?.pipeline.earliestEnd ?? Infinity;
  }

  get isPublishing(): boolean {
    return this.options.series?.isBehind ?? false;
  }

  attach(shard: Shard): void {
    this.shard = shard;
  }

  take(tape: Tape, offset: number): void {
    this.hasUnsaved = true;
    if (this.actor!.take(tape, offset, this.shard.stage.time)) this.shard.notify(this.address, BARS);
  }

  /** Says that the feed has skipped events before this tape. */
  markGap(tape: Tape): void {
    this.actor?.pipeline.marks.markGap(tape[EventField.time] ?? this.shard.stage.time);
    this.hasUnsaved = this.actor !== undefined;
  }

  /** Call after a tape and before anything asynchronous, so that the windows and the feed position share a record. */
  save(): void {
    if (this.hasUnsaved) this.shard.notify(this.address, SAVE);
    this.hasUnsaved = false;
  }

  private async load(): Promise<void> {
    const { setup, options } = this;
    const { instruments, factors: settings } = setup;
    const computes = (it: Pick<Instrument, 'venue' | 'symbol'>): boolean =>
      options.topology.shardOf(signalAddress(it)) === this.life.shard;
    if (settings === undefined || !instruments.some(computes)) return;
    const { factors, strategies } = await loadResearch(
      { ...setup, factors: settings },
      options.algorithms,
      options.factorCode,
    );
    const endsAt = setup.dataEndsAt?.reduce<Micros>((last, time) => Math.max(last, time ?? 0), 0) ?? Infinity;
    const onBars = (closed: readonly ClosedBar[], step: Step): void => {
      const bars = closed.map((bar): ClosedBar => (this.lacksEvents?.(bar) ? { ...bar, flaw: 'gap' } : bar));
      const { columns } = this.actor!.pipeline;
      if (options.series)
        this.keep(
          bars.map((bar) => factorEvent(bar, instruments[bar.instrument]!, columns)),
          step,
        );
      for (const bar of bars) {
        options.onBar?.(bar);
        if (step.time <= endsAt) strategies.score(bar, step);
      }
    };
    const isDurable = !options.skipSaving;
    this.actor = new FactorActor({ instruments, settings, factors, computes, endsAt, isDurable, onBars });
  }

  private keep(events: readonly SeriesEvent[], step: Step): void {
    if (this.options.series) step.send(this.outbox, 'keep', { type: 'keep', events } satisfies SeriesMessage);
  }
}
