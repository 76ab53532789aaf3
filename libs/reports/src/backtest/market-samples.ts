import { EventField, instrumentKey } from '@tranche/contracts';
import type { Instrument, InstrumentRef, Micros, Side, Tape } from '@tranche/contracts';
import { Market, type Book } from '@tranche/market';
import { instrumentsOf } from './notes';
import { plannedOrders } from './planned-orders';
import type { BacktestInput } from './run';

/** Shared out among the instruments, and again among the orders. */
const SAMPLE_BUDGET = 40_000;
const MOST_SAMPLES = 800;
const FEWEST_SAMPLES = 4;

export interface Sample {
  readonly time: Micros;
  readonly bid: number | null;
  readonly ask: number | null;
  /** What the feed has traded so far. */
  readonly volume: number;
}

/** One instrument's samples, in time order. */
export class Track {
  readonly samples: Sample[] = [];

  constructor(
    readonly instrument: Instrument,
    readonly book: Book,
  ) {}

  /** The latest sample that is not after `time`. */
  at(time: Micros): Sample | undefined {
    return this.samples[this.countThrough(time) - 1];
  }

  countThrough(time: Micros): number {
    let [low, high] = [0, this.samples.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (this.samples[middle]!.time <= time) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}

export const samplesEach = (users: number): number =>
  Math.max(FEWEST_SAMPLES, Math.min(MOST_SAMPLES, Math.floor(SAMPLE_BUDGET / users)));

/** The market at times that are chosen before the run, so that charts take the same memory however long the data. */
export class MarketSamples {
  /** Even times over all the data, at which every traded instrument is sampled. */
  readonly grid: readonly Micros[];
  private readonly market: Market;
  private readonly tracks: Map<string, Track>;
  /** By instrument index, until that instrument's first book: opening positions are priced at it. */
  private readonly unopened: (Track | undefined)[];
  /** Latest first. */
  private readonly due: { time: Micros; track: Track }[];

  constructor(input: BacktestInput) {
    const { setup, data } = input;
    this.market = new Market(setup, () => undefined);
    this.unopened = setup.instruments.map((instrument) => new Track(instrument, this.market.ticks(instrument).book));
    this.tracks = new Map(this.unopened.map((track) => [instrumentKey(track!.instrument), track!]));
    const tracksOf = (refs: readonly InstrumentRef[]): Track[] =>
      refs.flatMap((ref) => this.tracks.get(instrumentKey(ref)) ?? []);
    const between = (from: Micros, to: Micros, steps: number, power: number): Micros[] =>
      Array.from({ length: steps + 1 }, (_, step) => from + Math.round((to - from) * (step / steps) ** power));

    const { orders } = plannedOrders(input);
    const named = [...setup.positions, ...orders.flatMap(({ request }) => instrumentsOf(request))];
    // Which instruments a strategy will trade is not known yet.
    const used = new Set(tracksOf(setup.strategies?.length ? setup.instruments : named));
    this.grid = between(data.firstBookTime, data.lastTime!, samplesEach(used.size), 1);
    this.due = [...used].flatMap((track) => this.grid.map((time) => ({ time, track })));
    for (const { request, startAt, endAt } of orders) {
      // Closer together at the start, since an order may finish in a small part of its window.
      const times = between(startAt, Math.min(endAt, data.lastTime!), samplesEach(orders.length), 2);
      for (const track of tracksOf(instrumentsOf(request))) this.due.push(...times.map((time) => ({ time, track })));
    }
    this.due.sort((a, b) => b.time - a.time);
  }

  take(tape: Tape): void {
    let dueAt = this.due.at(-1)?.time ?? Infinity;
    for (let offset = 0; offset < tape.length; offset += tape[offset + EventField.size]!) {
      const time = tape[offset + EventField.time]!;
      if (time > dueAt) dueAt = this.sampleBefore(time);
      this.market.apply(tape, offset);
      const index = tape[offset + EventField.instrument]!;
      const track = this.unopened[index];
      if (track?.book.exists) {
        this.sample(track, time);
        this.unopened[index] = undefined;
      }
    }
    this.market.release();
  }

  /** Call it once the data has ended. */
  trackOf(ref: InstrumentRef): Track {
    this.sampleBefore(Infinity);
    return this.tracks.get(instrumentKey(ref))!;
  }

  /** Gives the time of the next sample. */
  private sampleBefore(time: Micros): Micros {
    for (let next = this.due.at(-1); next; next = this.due.at(-1)) {
      if (next.time >= time) return next.time;
      if (next.track.book.exists) this.sample(next.track, next.time);
      this.due.pop();
    }
    return Infinity;
  }

  private sample({ instrument, book, samples }: Track, time: Micros): void {
    const best = (side: Side): number | null =>
      book.depth(side) > 0 ? book.price(side, 0) / 10 ** instrument.priceDecimals : null;
    const volume = this.market.traded(instrument)?.volume.toNumber() ?? 0;
    samples.push({ time, bid: best('buy'), ask: best('sell'), volume });
  }
}
