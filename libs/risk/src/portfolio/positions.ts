import {
  instrumentKey,
  textOf,
  ZERO,
  type Decimal,
  type Instrument,
  type Micros,
  type OpeningPosition,
} from '@tranche/contracts';
import { calendarOf, type Calendar } from '@tranche/market';
import { dayProfitOf, flatPosition, marked, priceOf, traded, withOpening, type Trade } from './position';
import type { Prices } from './prices';
import type { PortfolioStep, PositionRow } from './stored';

/** A portfolio's positions. An opening position has no row until it is first marked. */
export class Positions {
  /** Opening positions that have had no price yet. */
  readonly unmarked = new Set<Instrument>();
  readonly calendars = new Set<Calendar>();
  private readonly rows = new Map<Instrument, PositionRow>();
  private readonly dayProfits = new Map<Instrument, Decimal>();
  private changed: Set<Instrument> | undefined;
  private dayProfitTotal = ZERO;

  constructor(
    private readonly prices: Prices,
    opening: readonly OpeningPosition[],
    stored: readonly PositionRow[],
  ) {
    for (const lot of opening) {
      const instrument = prices.instrument(lot);
      this.load(instrument, withOpening(this.stored(instrument), instrument, lot));
    }
    for (const row of stored) this.load(prices.instrument(row), row);
  }

  get instruments(): Iterable<Instrument> {
    return this.rows.keys();
  }

  /** As it stands now, which is not stored. */
  at(instrument: Instrument, time: Micros): PositionRow {
    const mid = this.prices.mid(instrument);
    return marked(this.stored(instrument), instrument, time, mid && textOf(mid));
  }

  stored(instrument: Instrument): PositionRow {
    return this.rows.get(instrument) ?? flatPosition(instrument);
  }

  /** At the stored marks. */
  dayProfit(): Decimal {
    for (const instrument of this.changed ?? []) {
      const profit = dayProfitOf(this.stored(instrument), instrument);
      this.dayProfitTotal = this.dayProfitTotal.plus(profit).minus(this.dayProfits.get(instrument) ?? ZERO);
      this.dayProfits.set(instrument, profit);
    }
    this.changed = undefined;
    return this.dayProfitTotal;
  }

  mark(instruments: Iterable<Instrument>, step: PortfolioStep): void {
    for (const instrument of instruments) {
      const before = this.stored(instrument);
      const after = this.at(instrument, step.time);
      const isMoot = before.quantity === '0' && !instrument.inverse && before.day === after.day;
      if (after !== before && !isMoot) this.put(instrument, after, step);
    }
  }

  trade(instrument: Instrument, trade: Trade, step: PortfolioStep): void {
    let position = this.at(instrument, step.time);
    if (position.mark === undefined) {
      position = marked(position, instrument, step.time, priceOf(instrument, trade.quantity, trade.value).toFixed());
    }
    this.put(instrument, traded(position, instrument, trade), step);
  }

  private load(instrument: Instrument, row: PositionRow): void {
    this.rows.set(instrument, row);
    (this.changed ??= new Set()).add(instrument);
    this.calendars.add(calendarOf(instrument.calendar));
    if (row.mark === undefined && row.quantity !== '0') this.unmarked.add(instrument);
    else this.unmarked.delete(instrument);
  }

  private put(instrument: Instrument, row: PositionRow, step: PortfolioStep): void {
    this.load(instrument, row);
    step.put(`position ${instrumentKey(row)}`, row);
  }
}
