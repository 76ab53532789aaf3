import type { Trigger } from '@tranche/contracts';
import type { Feed } from './feed';
import { LiveQueue } from './live-queue';

/** One call of `watch`. It lapses when it fires or is replaced. */
export interface Watch {
  readonly address: string;
  /** Equal levels fire in the order in which they were set. */
  readonly sequence: number;
  live: boolean;
}

interface Threshold {
  readonly level: number;
  readonly watch: Watch;
}

/** The watches that wait for one figure to rise to a level. A tick looks at the lowest only. */
class Gauge {
  private readonly thresholds = new LiveQueue<Threshold>(
    (a, b) => a.level - b.level || a.watch.sequence - b.watch.sequence,
    ({ watch }) => watch.live,
  );
  /** No live threshold is below this. */
  private lowest = Infinity;

  /** `read` gives NaN while there is no figure. */
  constructor(private readonly read: () => number) {}

  add(level: number, watch: Watch): void {
    // NaN is never reached, and would hide every other level.
    if (Number.isNaN(level)) return;
    this.thresholds.push({ level, watch });
    this.lowest = Math.min(this.lowest, level);
  }

  collect(crossed: Watch[]): void {
    if (this.lowest === Infinity) return;
    const figure = this.read();
    if (!(figure >= this.lowest)) return;
    const { thresholds } = this;
    for (let next = thresholds.peek(); next && next.level <= figure; next = thresholds.peek()) {
      crossed.push(next.watch);
      thresholds.pop();
    }
    this.lowest = thresholds.peek()?.level ?? Infinity;
  }
}

// Doubles stand in for the order's decimals here, so a basis trigger leans to the early side.
const BASIS_MARGIN = 1e-12;

/** The triggers that one instrument's events can cross. Gauges are made on first use, so an unwatched tick has none. */
export class Triggers {
  private readonly afterBook: Gauge[] = [];
  private readonly afterTrade: Gauge[] = [];
  private usableBook: Gauge | undefined;
  private volume: Gauge | undefined;
  private readonly basisByFuture = new Map<Triggers, { rising: Gauge; falling: Gauge }>();

  constructor(readonly feed: Feed) {}

  awaitBook(watch: Watch): void {
    if (!this.usableBook) this.afterBook.push((this.usableBook = new Gauge(() => this.feed.book.mid)));
    this.usableBook.add(-Number.MAX_VALUE, watch);
  }

  awaitVolume(atLeast: string, watch: Watch): void {
    if (!this.volume) {
      this.volume = new Gauge(() => this.feed.totals.volume);
      this.afterBook.push(this.volume);
      this.afterTrade.push(this.volume);
    }
    this.volume.add(Number(`${atLeast}e${this.feed.instrument.quantityDecimals}`), watch);
  }

  awaitBasis(future: Triggers, { atLeast, atMost }: Extract<Trigger, { on: 'basis' }>, watch: Watch): void {
    const { rising, falling } = this.basisByFuture.get(future) ?? this.pairWith(future);
    if (atLeast !== undefined) rising.add(Number(atLeast) - BASIS_MARGIN, watch);
    if (atMost !== undefined) falling.add(-Number(atMost) - BASIS_MARGIN, watch);
  }

  collect(isBook: boolean, crossed: Watch[]): void {
    const gauges = isBook ? this.afterBook : this.afterTrade;
    for (let index = 0; index < gauges.length; index++) gauges[index]!.collect(crossed);
  }

  private pairWith(future: Triggers): { rising: Gauge; falling: Gauge } {
    const rescale = 10 ** (this.feed.instrument.priceDecimals - future.feed.instrument.priceDecimals);
    const basis = (): number => (future.feed.book.mid * rescale) / this.feed.book.mid - 1;
    const pair = { rising: new Gauge(basis), falling: new Gauge(() => -basis()) };
    this.basisByFuture.set(future, pair);
    for (const leg of [this, future]) leg.afterBook.push(pair.rising, pair.falling);
    return pair;
  }
}
