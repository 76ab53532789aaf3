import {
  decimalOf,
  NO_FILLS,
  type Decimal,
  type DecimalText,
  type FillTotals,
  type Instrument,
} from '@tranche/contracts';
import type { Order } from './order';
import { filledAmount, unitsOf } from './sizing';
import { latestMid, type OrderWorld } from './world';

/** Costs are in basis points, and positive when they are against us. A figure that the data cannot give is null. */
export interface Tca {
  readonly arrivalPrice: DecimalText | null;
  readonly marketVwap: DecimalText | null;
  readonly arrivalSlippageBps: DecimalText | null;
  readonly vwapSlippageBps: DecimalText | null;
  readonly shortfallBps: DecimalText | null;
  /** Filled quantity over the feed's volume. Like the next two it is a share, where 1 is all. */
  readonly participation: DecimalText | null;
  readonly fillRate: DecimalText | null;
  readonly makerShare: DecimalText | null;
  readonly fees: DecimalText;
}

const BPS = 10_000;

/** For an inverse contract this is the harmonic mean, at which the position is worth what was paid. */
export function averagePriceOf(instrument: Instrument, totals: FillTotals): Decimal {
  return decimalOf(totals.filledNotional).div(unitsOf(instrument, totals)).toDecimalPlaces(instrument.priceDecimals);
}

/** In doubles: these are ratios for people to read, and what is missing runs through as NaN. */
export function tcaOf(order: Readonly<Order>, world: OrderWorld, instrument: Instrument): Tca {
  const { arrival, departure } = order;
  const totals = order.filled.open ?? NO_FILLS;
  const traded = departure ?? world.market.traded(instrument);
  const volume = arrival ? Number(traded?.volume) - Number(arrival.volume ?? 0) : NaN;
  const vwap = volume > 0 ? (Number(traded?.turnover) - (arrival?.turnover ?? 0)) / volume || NaN : NaN;
  const arrivalMid = Number(arrival?.mid);
  const finalMid = Number(departure ? departure.mid : latestMid(world, instrument));

  const quantity = Number(totals.filledQuantity);
  const value = Number(totals.filledValue);
  const average =
    Number(totals.filledNotional) / (instrument.inverse ? value : quantity * Number(instrument.contractSize));
  const costBps = (price: number, benchmark: number): number =>
    (order.request.side === 'buy' ? BPS : -BPS) * (price / benchmark - 1);
  const fillRate = Math.min(1, Number(filledAmount(order)) / Number(order.terms.size));
  const feeBps = BPS * (Number(totals.fees) / value) * (average / arrivalMid);
  const paid = fillRate > 0 ? fillRate * (costBps(average, arrivalMid) + feeBps) : 0;
  const missed = fillRate < 1 ? (1 - fillRate) * costBps(finalMid, arrivalMid) : 0;
  return {
    arrivalPrice: arrival?.mid ?? null,
    marketVwap: Number.isFinite(vwap) ? decimalOf(vwap.toPrecision(10)).toFixed() : null,
    arrivalSlippageBps: rounded(costBps(average, arrivalMid), 1e4),
    vwapSlippageBps: rounded(costBps(average, vwap), 1e4),
    shortfallBps: rounded(paid + missed, 1e4),
    participation: rounded(volume > 0 ? quantity / volume : NaN, 1e6),
    fillRate: rounded(fillRate, 1e6),
    makerShare: rounded(Number(totals.makerQuantity) / quantity, 1e6),
    fees: totals.fees,
  };
}

function rounded(figure: number, scale: number): DecimalText | null {
  return Number.isFinite(figure) ? String(Math.round(figure * scale) / scale) : null;
}
