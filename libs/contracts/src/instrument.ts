import * as z from 'zod';
import { calendarNameSchema } from './calendar-names';
import { decimalOf } from './decimal-text';
import { labelSchema } from './fields';
import {
  Decimal,
  decimalSchema,
  nonNegativeDecimalSchema,
  positiveDecimalSchema,
  type DecimalText,
  type DecimalValue,
} from './numbers';
import { Recent } from './recent';

// Feeds carry sub-tick prints and odd lots, so scaled integers are finer than the grid.
const DECIMALS_BELOW_TICK = 6;
const DECIMALS_BELOW_LOT = 4;
// No venue counts finer unless its lot does, and each further decimal costs a digit of the largest size.
const FINEST_USUAL_LOT_DECIMALS = 8;
const MAX_DECIMALS = 22;

export const instrumentRefSchema = z.strictObject({ venue: labelSchema, symbol: labelSchema });
export type InstrumentRef = z.output<typeof instrumentRefSchema>;

const decimalsSchema = z.int().min(0).max(MAX_DECIMALS);
const decimalsOf = (text: DecimalText): number => new Decimal(text).decimalPlaces();

function quantityDecimalsFor(ofLot: number): number {
  return Math.min(MAX_DECIMALS, ofLot + DECIMALS_BELOW_LOT, Math.max(ofLot, FINEST_USUAL_LOT_DECIMALS));
}

export const instrumentSchema = instrumentRefSchema
  .extend({
    tickSize: positiveDecimalSchema,
    lotSize: positiveDecimalSchema,
    minQuantity: nonNegativeDecimalSchema.default('0'),
    minNotional: nonNegativeDecimalSchema.default('0'),
    contractSize: positiveDecimalSchema.default('1'),
    inverse: z.boolean().default(false),
    makerFeeBps: decimalSchema.optional(),
    takerFeeBps: decimalSchema.optional(),
    sellTaxBps: nonNegativeDecimalSchema.default('0'),
    shortable: z.boolean().optional(),
    settlementDays: z.literal([0, 1]).optional(),
    calendar: calendarNameSchema.default('24x7'),
    priceDecimals: decimalsSchema.optional(),
    quantityDecimals: decimalsSchema.optional(),
  })
  .transform((given) => ({
    ...given,
    shortable: given.shortable ?? given.calendar !== 'cn-a-share',
    settlementDays: given.settlementDays ?? (given.calendar === 'cn-a-share' ? 1 : 0),
    priceDecimals: given.priceDecimals ?? Math.min(MAX_DECIMALS, decimalsOf(given.tickSize) + DECIMALS_BELOW_TICK),
    quantityDecimals: given.quantityDecimals ?? quantityDecimalsFor(decimalsOf(given.lotSize)),
  }))
  .refine((it) => it.priceDecimals >= decimalsOf(it.tickSize), {
    path: ['priceDecimals'],
    error: 'cannot hold tickSize',
  })
  .refine((it) => it.quantityDecimals >= decimalsOf(it.lotSize), {
    path: ['quantityDecimals'],
    error: 'cannot hold lotSize',
  });

export type Instrument = z.output<typeof instrumentSchema>;
export type InstrumentInput = z.input<typeof instrumentSchema>;

/** Names an instrument in maps and addresses. Labels hold no control character, so two names never collide. */
export function instrumentKey({ venue, symbol }: InstrumentRef): string {
  return `${venue}\t${symbol}`;
}

export function instrumentName({ venue, symbol }: InstrumentRef): string {
  return `${symbol} on ${venue}`;
}

/** By the number of decimals. A market keeps coming back to the same prices and sizes. */
const unscaled: Recent<number, Decimal>[] = [];

/** The decimal that a scaled integer stands for. */
export function unscale(scaled: number, decimals: number): Decimal {
  return (unscaled[decimals] ??= new Recent((digits) => new Decimal(`${digits}e-${decimals}`))).get(scaled);
}

/** `unscale` as text, for where no arithmetic follows. */
export function unscaledText(scaled: number, decimals: number): DecimalText {
  const digits = String(Math.abs(scaled)).padStart(decimals + 1, '0');
  const point = digits.length - decimals;
  let end = digits.length;
  while (end > point && digits[end - 1] === '0') end--;
  return (scaled < 0 ? '-' : '') + digits.slice(0, point) + (end > point ? `.${digits.slice(point, end)}` : '');
}

/** A decimal as a scaled integer, or undefined where that would not be exact. */
export function scale(value: DecimalText, decimals: number): number | undefined {
  const scaled = Number(`${value}e${decimals}`);
  const point = value.indexOf('.');
  return Number.isSafeInteger(scaled) && (point < 0 || value.length - point - 1 <= decimals) ? scaled : undefined;
}

/** Size in the quote currency. An inverse contract is a fixed amount of it, whatever the price. */
export function notionalOf(instrument: Instrument, quantity: Decimal, price: DecimalValue): Decimal {
  const units = instrument.contractSize === '1' ? quantity : quantity.times(decimalOf(instrument.contractSize));
  return instrument.inverse ? units : units.times(decimalOf(price));
}

const INVERSE_VALUE_DECIMALS = 18;

/** Worth in the currency that the instrument settles in, which fees and profit are in: the coin, if it is inverse. */
export function settlementValueOf(instrument: Instrument, quantity: Decimal, price: DecimalValue): Decimal {
  const notional = notionalOf(instrument, quantity, price);
  return instrument.inverse ? notional.div(price).toDecimalPlaces(INVERSE_VALUE_DECIMALS) : notional;
}
