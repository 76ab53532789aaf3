import type { Instrument, InstrumentRef, Micros } from '@tranche/contracts';
import type { Evidence } from './evidence';
import { exact, most, over, times } from './exact';

export interface Top {
  readonly time: Micros;
  readonly bid?: bigint;
  readonly ask?: bigint;
}

/** Minutes of the UTC day. China keeps no summer time. */
const CHINA_SESSIONS = [
  [90, 210],
  [300, 417],
] as const;

/** One instrument, and what the feed showed of it. */
export class Listing {
  readonly books: Top[] = [];
  readonly volumes: { time: Micros; total: bigint }[] = [];
  lowest = exact(Number.MAX_SAFE_INTEGER);
  highest = 0n;

  constructor(readonly instrument: Instrument) {}

  notional(quantity: bigint, price: bigint): bigint {
    const units = times(quantity, exact(this.instrument.contractSize));
    return this.instrument.inverse ? units : times(units, price);
  }

  /** In the currency that it settles in. */
  value(quantity: bigint, price: bigint): bigint {
    const notional = this.notional(quantity, price);
    return this.instrument.inverse ? over(notional, price) : notional;
  }

  isOpen(time: Micros): boolean {
    const { calendar } = this.instrument;
    if (calendar === 'us-equity') throw new Error('the auditor does not know the hours of us-equity');
    const minute = (time / 60e6) % 1_440;
    return calendar === '24x7' || CHINA_SESSIONS.some(([from, to]) => minute >= from && minute < to);
  }

  /** Each book that was the latest at some moment of a span. */
  booksDuring(from: Micros, through: Micros): Top[] {
    return this.books.slice(Math.max(0, countThrough(this.books, from - 1) - 1), countThrough(this.books, through));
  }

  volumeDuring(from: Micros, through: Micros): bigint {
    const totalAt = (time: Micros) => this.volumes[countThrough(this.volumes, time) - 1]?.total ?? 0n;
    return totalAt(through) - totalAt(from - 1);
  }
}

function countThrough(items: readonly { time: Micros }[], time: Micros): number {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (items[middle]!.time <= time) low = middle + 1;
    else high = middle;
  }
  return low;
}

export function listingsOf({ setup, market }: Evidence): (instrument: InstrumentRef) => Listing {
  const listings = setup.instruments.map((instrument) => new Listing(instrument));
  for (const event of market) {
    const listing = listings[event.instrument]!;
    const { time } = event;
    if (event.kind === 'trade') {
      listing.volumes.push({ time, total: (listing.volumes.at(-1)?.total ?? 0n) + exact(event.quantity) });
      continue;
    }
    const [bid, ask] = [event.bids[0], event.asks[0]].map((level) => level && exact(level[0]));
    listing.books.push({ time, bid, ask });
    for (const price of [bid, ask]) {
      if (price && price < listing.lowest) listing.lowest = price;
      listing.highest = most(listing.highest, price ?? 0n);
    }
  }
  return ({ venue, symbol }) => listings.find(({ instrument: it }) => it.venue === venue && it.symbol === symbol)!;
}
