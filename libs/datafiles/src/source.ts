import * as z from 'zod';
import { BOOK_STATISTICS, caselessEnum, labelSchema, positiveDecimalSchema } from '@tranche/contracts';

export const MAX_DEPTH = 1000;

export const LEVEL_FIELDS = ['bidPrice', 'bidQty', 'askPrice', 'askQty'] as const;
export type LevelField = (typeof LEVEL_FIELDS)[number];

export const NUMBER_FIELDS = [
  'millisecond',
  'price',
  'quantity',
  'buyOrder',
  'sellOrder',
  'correction',
  'lastPrice',
  'totalVolume',
  'volume',
  ...BOOK_STATISTICS,
] as const;

const TEXT_FIELDS = [
  'time',
  'date',
  'venue',
  'symbol',
  'symbolSuffix',
  'exchange',
  'side',
  'buyerIsMaker',
  'condition',
  'recordType',
  'isSnapshot',
] as const;

export const FIELDS = [...TEXT_FIELDS, ...NUMBER_FIELDS, ...LEVEL_FIELDS] as const;
export type Field = (typeof FIELDS)[number];

export const isLevelField = (field: string): field is LevelField => LEVEL_FIELDS.some((level) => level === field);

const columnSchema = z.union([z.string().min(1), z.int().min(1, 'must be a position counted from 1')], {
  error: 'must be a column name, or a position counted from 1',
});

const columnsSchema = z
  .record(
    z.string(),
    z.union([columnSchema, z.array(columnSchema).min(1).max(MAX_DEPTH)], {
      error: 'must be a column name, a position counted from 1, or a list of them',
    }),
  )
  .superRefine((columns, context) => {
    for (const [key, value] of Object.entries(columns)) {
      const fail = (message: string): void => context.addIssue({ code: 'custom', path: [key], message });
      if (!FIELDS.some((field) => field === key) && !isLevelField(key.replace(/\d+$/, '')))
        fail(`is not a field; use ${FIELDS.join(', ')}`);
      else if (Array.isArray(value) && !isLevelField(key)) fail('takes one column');
    }
  });

const timezoneSchema = z.string().transform((timeZone, context) => {
  try {
    return new Intl.DateTimeFormat('en', { timeZone }).resolvedOptions().timeZone;
  } catch {
    context.addIssue({ code: 'custom', message: 'must be an IANA time zone, such as America/New_York' });
    return z.NEVER;
  }
});

export const dateSchema = z
  .union([z.string(), z.int()])
  .transform((given) => String(given).replace(/^(\d{4})[-./]?(\d\d)[-./]?(\d\d)$/, '$1-$2-$3'))
  .pipe(z.iso.date('must be a date such as 2026-03-02'));

/** Files of market data, with whatever they do not say themselves. */
export const sourceSchema = z.strictObject({
  path: z.string().min(1),
  venue: labelSchema.optional(),
  symbol: labelSchema.optional(),
  date: dateSchema.optional(),
  timezone: timezoneSchema.optional(),
  timeUnit: caselessEnum(['s', 'ms', 'us', 'ns']).optional(),
  dateOrder: caselessEnum(['dmy', 'mdy']).optional(),
  decimal: z.enum(['.', ',']).optional(),
  priceScale: positiveDecimalSchema.optional(),
  columns: columnsSchema.optional(),
});
export type Source = z.output<typeof sourceSchema>;
