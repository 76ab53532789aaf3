import { HOUR, MILLISECOND, MINUTE, type Decimal, type Micros } from '@tranche/contracts';
import { timeZoneOf } from '@tranche/market';

const YEARS_CHECKED = [1990, 2000, 2010, 2020, 2030];

/** The sums of some trades. */
export interface Total {
  readonly volume: Decimal;
  readonly value: Decimal;
  readonly minPrice: Decimal;
  readonly maxPrice: Decimal;
  readonly largest: Decimal;
  readonly first: Micros;
  readonly last: Micros;
}

export function joinTotals(one: Total | undefined, other: Total): Total {
  if (one === undefined) return other;
  return {
    volume: one.volume.plus(other.volume),
    value: one.value.plus(other.value),
    minPrice: one.minPrice.lt(other.minPrice) ? one.minPrice : other.minPrice,
    maxPrice: one.maxPrice.gt(other.maxPrice) ? one.maxPrice : other.maxPrice,
    largest: one.largest.gt(other.largest) ? one.largest : other.largest,
    first: Math.min(one.first, other.first),
    last: Math.max(one.last, other.last),
  };
}

export interface SymbolTotals {
  readonly exchanges: Map<string, Total>;
  /** By the end of each hour. */
  readonly hours: Map<Micros, Total>;
}

/** Each symbol's trades, summed once by exchange and once by the hours of a zone. */
export class TradeTotals {
  readonly symbols = new Map<string, SymbolTotals>();

  /** A span of UTC that never straddles two of the zone's hours: an hour, or a quarter in zones such as India's. */
  readonly slot: Micros;

  constructor(readonly timezone: string) {
    const seasons = YEARS_CHECKED.flatMap((year) => [0, 6].map((month) => Date.UTC(year, month) * MILLISECOND));
    this.slot = seasons.every((time) => timeZoneOf(timezone).toLocal(time) % HOUR === 0) ? HOUR : 15 * MINUTE;
  }

  addExchange(symbol: string, exchange: string, total: Total): void {
    const { exchanges } = this.of(symbol);
    exchanges.set(exchange, joinTotals(exchanges.get(exchange), total));
  }

  /** Takes the trades of the slot up to and including `end`. */
  addSlot(symbol: string, end: Micros, total: Total): void {
    const { hours } = this.of(symbol);
    const hourEnd = end + ((HOUR - (timeZoneOf(this.timezone).toLocal(end) % HOUR)) % HOUR);
    hours.set(hourEnd, joinTotals(hours.get(hourEnd), total));
  }

  private of(symbol: string): SymbolTotals {
    const totals = this.symbols.get(symbol) ?? { exchanges: new Map(), hours: new Map() };
    this.symbols.set(symbol, totals);
    return totals;
  }
}
