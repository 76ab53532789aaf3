import { DAY, MINUTE, toIso, ZERO, type Decimal, type DecimalText, type Micros } from '@tranche/contracts';
import { timeZoneOf, type Calendar } from '@tranche/market';

export interface SectorCount {
  readonly sector: string;
  readonly orderCount: number;
  readonly totalShares: DecimalText;
}

export interface MinuteCounts {
  readonly start: Micros;
  /** The trading day, as YYYY-MM-DD. */
  readonly date: string;
  readonly timeslice: number;
  /** In alphabetical order. */
  readonly sectors: readonly SectorCount[];
}

interface Tally {
  orders: number;
  /** Whole quantities are added as numbers while that is exact, and all others as decimals. */
  shares: number;
  otherShares: Decimal;
}

/** The orders of one minute in which the market is open. */
export class Minute {
  private readonly tallies = new Map<string, Tally>();

  constructor(
    readonly start: Micros,
    private readonly calendar: Calendar,
  ) {}

  add(sector: string, quantity: DecimalText, orders = 1): void {
    let tally = this.tallies.get(sector);
    if (!tally) this.tallies.set(sector, (tally = { orders: 0, shares: 0, otherShares: ZERO }));
    tally.orders += orders;
    const shares = tally.shares + Number(quantity);
    if (Number.isSafeInteger(shares) && !quantity.includes('.')) tally.shares = shares;
    else tally.otherShares = tally.otherShares.plus(quantity);
  }

  get counts(): MinuteCounts {
    const { start, calendar } = this;
    const day = calendar.tradingDay(start) * DAY;
    const timeslice = calendar.tradingTimeBetween(timeZoneOf(calendar.timezone).fromLocal(day), start) / MINUTE;
    const sectors = [...this.tallies.keys()].sort().map((sector) => {
      const { orders, shares, otherShares } = this.tallies.get(sector)!;
      return { sector, orderCount: orders, totalShares: otherShares.plus(shares).toFixed() };
    });
    return { start, date: toIso(day).slice(0, 10), timeslice, sectors };
  }
}
