import { Decimal, InputError, type InstrumentInput } from '@tranche/contracts';
import { PrecisionMode, type CcxtMarket } from './ccxt';

/** Exchanges that count to eight places would leave no room for large figures under the usual defaults. */
const ROOMY_DECIMALS = 8;

function stepOf(precision: number | undefined, mode: number): number | undefined {
  if (precision === undefined || mode === PrecisionMode.significantDigits) return undefined;
  return mode === PrecisionMode.decimalPlaces ? Number(`1e${-precision}`) : precision;
}

function decimalsFor(step: unknown, fewestBelow: number, mostBelow: number): number | undefined {
  if (!(Number(step) > 0)) return undefined;
  const places = new Decimal(Number(step)).decimalPlaces();
  return Math.min(places + mostBelow, Math.max(places + fewestBelow, ROOMY_DECIMALS));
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
  return {
    priceDecimals: decimalsFor(described.tickSize, 2, 6),
    quantityDecimals: decimalsFor(described.lotSize, 0, 4),
    ...described,
  };
}
