import {
  decimalOf,
  notionalOf,
  ZERO,
  type Decimal,
  type DecimalText,
  type Instrument,
  type Side,
} from '@tranche/contracts';
import { isOpen } from './legs';
import type { Prices } from './prices';
import type { CountedLeg } from './stored';

/** In orders. It bounds the memory that waits, and the time that one read can take. */
const MOST_BEHIND = 256;

type Legs = readonly CountedLeg[];

/** What live orders may still fill, as running totals. Fills far outnumber asks, so they catch up only when read. */
export class OpenTotals {
  private readonly quantities = { buy: new Map<Instrument, Decimal>(), sell: new Map<Instrument, Decimal>() };
  /** Quantity that was granted before its instrument had a price. */
  private readonly unpriced = new Map<Instrument, Decimal>();
  private priced = ZERO;
  /** By order: the legs that the totals still count, and those that have replaced them. */
  private readonly behind = new Map<string, { readonly before: Legs; after: Legs }>();

  constructor(private readonly prices: Prices) {}

  quantity(instrument: Instrument, side: Side): Decimal {
    this.catchUp();
    return this.quantities[side].get(instrument) ?? ZERO;
  }

  /** Closing legs are left out. `lacksPrice` is an instrument whose part is missing from the total. */
  notional(): { total: Decimal; lacksPrice?: Instrument } {
    this.catchUp();
    let total = this.priced;
    let lacksPrice: Instrument | undefined;
    for (const [instrument, quantity] of this.unpriced) {
      const mid = this.prices.mid(instrument);
      if (mid) total = total.plus(notionalOf(instrument, quantity, mid));
      else lacksPrice = instrument;
    }
    return { total, lacksPrice };
  }

  replace(orderId: string, before: Legs, after: Legs): void {
    const change = this.behind.get(orderId);
    if (change) change.after = after;
    else this.behind.set(orderId, { before, after });
    if (this.behind.size > MOST_BEHIND) this.catchUp();
  }

  private catchUp(): void {
    if (this.behind.size === 0) return;
    for (const { before, after } of this.behind.values()) {
      for (const leg of before) this.count(leg, (total, amount) => total.minus(decimalOf(amount)));
      for (const leg of after) this.count(leg, (total, amount) => total.plus(decimalOf(amount)));
    }
    this.behind.clear();
  }

  private count(leg: CountedLeg, apply: (total: Decimal, amount: DecimalText) => Decimal): void {
    if (!isOpen(leg)) return;
    const instrument = this.prices.instrument(leg);
    const countIn = (totals: Map<Instrument, Decimal>): void => {
      const total = apply(totals.get(instrument) ?? ZERO, leg.openQuantity);
      if (total.isZero()) totals.delete(instrument);
      else totals.set(instrument, total);
    };
    countIn(this.quantities[leg.side]);
    if (leg.closing) return;
    if (leg.openNotional === undefined) countIn(this.unpriced);
    else this.priced = apply(this.priced, leg.openNotional);
  }
}
