import { notionalOf, ZERO, type Decimal, type DecimalText, type Instrument, type Side } from '@tranche/contracts';
import { isOpen } from './legs';
import type { Prices } from './prices';
import type { CountedLeg } from './stored';

/** What live orders may still fill, as running totals. */
export class OpenTotals {
  private readonly quantities = { buy: new Map<Instrument, Decimal>(), sell: new Map<Instrument, Decimal>() };
  /** Quantity that was granted before its instrument had a price. */
  private readonly unpriced = new Map<Instrument, Decimal>();
  private priced = ZERO;

  constructor(private readonly prices: Prices) {}

  quantity(instrument: Instrument, side: Side): Decimal {
    return this.quantities[side].get(instrument) ?? ZERO;
  }

  /** Closing legs are left out. `lacksPrice` is an instrument whose part is missing from the total. */
  notional(): { total: Decimal; lacksPrice?: Instrument } {
    let total = this.priced;
    let lacksPrice: Instrument | undefined;
    for (const [instrument, quantity] of this.unpriced) {
      const mid = this.prices.mid(instrument);
      if (mid) total = total.plus(notionalOf(instrument, quantity, mid));
      else lacksPrice = instrument;
    }
    return { total, lacksPrice };
  }

  replace(before: readonly CountedLeg[], after: readonly CountedLeg[]): void {
    for (const leg of before) this.count(leg, (total, amount) => total.minus(amount));
    for (const leg of after) this.count(leg, (total, amount) => total.plus(amount));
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
