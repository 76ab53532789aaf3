import {
  Decimal,
  notionalOf,
  settlementValueOf,
  unscale,
  type DecimalText,
  type Execution,
  type FillTotals,
  type Instrument,
  type Micros,
  type Side,
  type SimulatorSettings,
} from '@tranche/contracts';

/** A fill in scaled integers. */
export interface Match {
  readonly price: number;
  readonly quantity: number;
  readonly liquidity: Execution['liquidity'];
}

const BASIS_POINT = '0.0001';

const plus = (total: DecimalText, amount: Decimal): DecimalText =>
  (total === '0' ? amount : amount.plus(total)).toFixed();

/** Turns a match into money: its worth, and its fee and tax. */
export class FillPricing {
  private readonly rates: Record<Side, Record<Execution['liquidity'], Decimal>>;

  constructor(
    private readonly instrument: Instrument,
    settings: SimulatorSettings,
  ) {
    const withTax = (taxBps: DecimalText): Record<Execution['liquidity'], Decimal> => ({
      maker: new Decimal(instrument.makerFeeBps ?? settings.makerFeeBps).plus(taxBps).times(BASIS_POINT),
      taker: new Decimal(instrument.takerFeeBps ?? settings.takerFeeBps).plus(taxBps).times(BASIS_POINT),
    });
    this.rates = { buy: withTax('0'), sell: withTax(instrument.sellTaxBps) };
  }

  price(match: Match, side: Side, time: Micros, before: FillTotals): { execution: Execution; totals: FillTotals } {
    const { instrument } = this;
    const { liquidity } = match;
    const price = unscale(match.price, instrument.priceDecimals);
    const quantity = unscale(match.quantity, instrument.quantityDecimals);
    const value = settlementValueOf(instrument, quantity, price);
    const fee = value.times(this.rates[side][liquidity]);
    const filledValue = plus(before.filledValue, value);
    return {
      execution: { time, price: price.toFixed(), quantity: quantity.toFixed(), fee: fee.toFixed(), liquidity },
      totals: {
        filledQuantity: plus(before.filledQuantity, quantity),
        filledNotional: instrument.inverse
          ? plus(before.filledNotional, notionalOf(instrument, quantity, price))
          : filledValue,
        filledValue,
        makerQuantity: liquidity === 'maker' ? plus(before.makerQuantity, quantity) : before.makerQuantity,
        fees: plus(before.fees, fee),
      },
    };
  }
}
