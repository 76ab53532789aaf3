import { Decimal, InputError, type InstrumentInput } from '@tranche/contracts';
import { PrecisionMode, type CcxtMarket } from './ccxt';

/** Room for midpoints and averages below the tick, without leaving too few digits for a high price. */
const DECIMALS_BELOW_TICK = { fewest: 2, most: 6 };
const ROOMY_DECIMALS = 8;

function stepOf(precision: number | undefined, mode: number): number | undefined {
  if (precision === undefined || mode === PrecisionMode.significantDigits) return undefined;
  return mode === PrecisionMode.decimalPlaces ? Number(`1e${-precision}`) : precision;
}

function priceDecimalsFor(tickSize: unknown): number | undefined {
  if (!(Number(tickSize) > 0)) return undefined;
  const places = new Decimal(Number(tickSize)).decimalPlaces();
  return Math.min(places + DECIMALS_BELOW_TICK.most, Math.max(places + DECIMALS_BELOW_TICK.fewest, ROOMY_DECIMALS));
}

/** An instrument as a scenario would list it: what the scenario says, and the exchange's metadata for the rest. */
export function describeInstrument(
  given: Partial<InstrumentInput>,
  market: CcxtMarket,
  precisionMode: number,
): Partial<InstrumentInput> {
  const { symbol, precision, limits } = market;
  if (market.option || market.quanto)
    throw new InputError(
      `${symbol} is ${market.option ? 'an option' : 'a quanto contract'}, which Tranche cannot value`,
    );
  const described = {
    tickSize: stepOf(precision.price, precisionMode),
    lotSize: stepOf(precision.amount, precisionMode),
    minQuantity: limits.amount?.min,
    // The smallest cost of an inverse contract may be counted in either currency.
    minNotional: market.inverse ? undefined : limits.cost?.min,
    contractSize: market.contractSize,
    inverse: market.inverse,
    ...given,
  };
  const missing = (['tickSize', 'lotSize'] as const).filter((field) => described[field] === undefined);
  if (missing.length > 0)
    throw new InputError(`the exchange gives ${symbol} no fixed ${missing.join(' or ')}: set that on the instrument`);
  return { priceDecimals: priceDecimalsFor(described.tickSize), ...described };
}
