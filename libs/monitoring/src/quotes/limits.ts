import { Decimal, labelSchema, nonNegativeDecimalSchema, type DecimalText } from '@tranche/contracts';
import * as z from 'zod';

const TRACKERS = ['bid', 'ask'] as const;
export type TrackerName = (typeof TRACKERS)[number];

const LEVELS = ['HighTrigger', 'HighReset', 'LowTrigger', 'LowReset'] as const;
export type LimitField = `${TrackerName}${(typeof LEVELS)[number]}`;
export const LIMIT_FIELDS = TRACKERS.flatMap((tracker) => LEVELS.map((level): LimitField => `${tracker}${level}`));

/** One row of the limits table. No trigger is no limit, and no reset is the trigger itself. */
export type PriceLimits = { readonly symbol: string } & { readonly [Field in LimitField]?: DecimalText };

interface LimitFault {
  readonly field: LimitField;
  readonly message: string;
}

const cellSchema = nonNegativeDecimalSchema.nullish();

/** A field that is left out stays as it is, and null empties it. */
export const limitChangeSchema = z.strictObject({
  symbol: labelSchema,
  ...(Object.fromEntries(LIMIT_FIELDS.map((field) => [field, cellSchema])) as Record<LimitField, typeof cellSchema>),
});
export type LimitChange = z.output<typeof limitChangeSchema>;

const triggerOf = (field: LimitField): LimitField => field.replace('Reset', 'Trigger') as LimitField;

/** A reset goes with its trigger. */
export function changedLimits(before: PriceLimits | undefined, change: LimitChange): PriceLimits {
  const cell = (field: LimitField): DecimalText | undefined =>
    change[field] === undefined ? before?.[field] : (change[field] ?? undefined);
  const kept = LIMIT_FIELDS.filter((field) => cell(field) && cell(triggerOf(field)));
  return { symbol: change.symbol, ...Object.fromEntries(kept.map((field) => [field, cell(field)])) };
}

/** A reset that is set before its trigger would be dropped, and the trigger would later run without it. */
export function loneResetFault(row: PriceLimits, change: LimitChange): LimitFault | undefined {
  const field = LIMIT_FIELDS.find((it) => change[it] && !row[it] && change[triggerOf(it)] === undefined);
  return field && { field, message: `${field} needs ${triggerOf(field)}: set the two together` };
}

/** Each pair is a level and one that it may not be above. A low trigger above the high one would alert at every quote. */
const ORDERINGS = [
  ['HighReset', 'HighTrigger'],
  ['LowTrigger', 'LowReset'],
  ['LowTrigger', 'HighTrigger'],
] as const;

/** Why a row is refused, if it is. */
export function limitsFault(limits: PriceLimits): LimitFault | undefined {
  for (const tracker of TRACKERS) {
    for (const [lower, upper] of ORDERINGS) {
      const [field, other] = [`${tracker}${lower}`, `${tracker}${upper}`] as const;
      const [value, bound] = [limits[field], limits[other]];
      if (value === undefined || bound === undefined || new Decimal(value).lte(bound)) continue;
      return upper === 'LowReset'
        ? { field: other, message: `${other} (${bound}) must not be below ${field} (${value})` }
        : { field, message: `${field} (${value}) must not be above ${other} (${bound})` };
    }
  }
  return undefined;
}
