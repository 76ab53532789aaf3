import {
  addTo,
  Decimal,
  notionalOf,
  settlementValueOf,
  textOf,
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
    const execution = { time, price: textOf(price), quantity: textOf(quantity), fee: textOf(fee), liquidity };
    const filledValue = addTo(before.filledValue, value);
    return {
      execution,
      totals: {
        filledQuantity: addTo(before.filledQuantity, execution.quantity),
        filledNotional: instrument.inverse
          ? addTo(before.filledNotional, notionalOf(instrument, quantity, price))
          : filledValue,
        filledValue,
        makerQuantity: liquidity === 'maker' ? addTo(before.makerQuantity, execution.quantity) : before.makerQuantity,
        fees: addTo(before.fees, execution.fee),
      },
    };
  }
}
