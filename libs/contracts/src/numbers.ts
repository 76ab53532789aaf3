import { Decimal as DecimalJs } from 'decimal.js';
import * as z from 'zod';

const MAX_DIGITS = 30;
/** Those that fit in one of decimal.js's groups of seven digits. */
const POWERS_OF_TEN = [1, 10, 100, 1e3, 1e4, 1e5, 1e6];

/** Wide enough that sums and products of accepted inputs are exact. Prints without an exponent. */
export const Decimal = DecimalJs.clone({ precision: 64, toExpNeg: -9e15, toExpPos: 9e15 });
export type Decimal = DecimalJs;
export type DecimalValue = DecimalJs.Value;

/** A decimal in its shortest plain spelling, as money and sizes appear on the wire, in files and in stored state. */
export type DecimalText = string;

export const ZERO: Decimal = new Decimal(0);
export const ONE: Decimal = new Decimal(1);

export function roundDownTo(value: Decimal, step: Decimal): Decimal {
  return isPlainMultiple(value, step) ? value : value.toNearest(step, Decimal.ROUND_FLOOR);
}

export function roundUpTo(value: Decimal, step: Decimal): Decimal {
  return isPlainMultiple(value, step) ? value : value.toNearest(step, Decimal.ROUND_CEIL);
}

/** True where the digits alone show it, as with 12.34 and a step of 0.01, so that no division is needed. */
function isPlainMultiple(value: Decimal, step: Decimal): boolean {
  const isPowerOfTen = step.d.length === 1 && POWERS_OF_TEN.includes(step.d[0]!);
  return isPowerOfTen && value.decimalPlaces() <= -step.e;
}

const DECIMAL_SPELLING = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d{1,2})?$/i;
const NOT_A_DECIMAL = `must be a decimal number such as "12.5", of at most ${MAX_DIGITS} digits`;

/** Takes a string or a JSON number. */
export const decimalSchema = z
  .union([z.string(), z.number()], { error: (issue) => (issue.input === undefined ? undefined : NOT_A_DECIMAL) })
  .transform((value, context): DecimalText => {
    const spelling = String(value).trim();
    const text =
      spelling.length <= 2 * MAX_DIGITS && DECIMAL_SPELLING.test(spelling) && new Decimal(spelling).toFixed();
    if (text && text.replace(/\D/g, '').length <= MAX_DIGITS) return text;
    context.addIssue({ code: 'custom', message: NOT_A_DECIMAL });
    return z.NEVER;
  });

export const positiveDecimalSchema = decimalSchema.refine((text) => Number(text) > 0, 'must be above 0');
export const nonNegativeDecimalSchema = decimalSchema.refine((text) => Number(text) >= 0, 'must not be negative');
export const ratioSchema = nonNegativeDecimalSchema.refine((text) => Number(text) <= 1, 'must be from 0 to 1');

/** A count or a span, which may be written as a string as any decimal may. */
export function numberOrText(schema: z.ZodType<number>): z.ZodType<number, number | string> {
  const read = (given: unknown): unknown =>
    typeof given === 'string' && given.length <= MAX_DIGITS && DECIMAL_SPELLING.test(given.trim())
      ? Number(given)
      : given;
  return z.preprocess(read, schema) as z.ZodType<number, number | string>;
}
