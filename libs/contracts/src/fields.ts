import * as z from 'zod';
import { fromIso, toIso } from './time';

/** An enum that takes its values in any letter case. */
export function caselessEnum<const Value extends string>(
  values: readonly [Value, ...Value[]],
): z.ZodType<Value, Value> {
  const byLowerCase = new Map(values.map((value) => [value.toLowerCase(), value]));
  const canonical = (input: Value): Value =>
    (typeof input === 'string' && byLowerCase.get(input.toLowerCase())) || input;
  return z.preprocess(canonical, z.enum(values)) as z.ZodType<Value, Value>;
}

export const sideSchema = caselessEnum(['buy', 'sell']);
export type Side = z.output<typeof sideSchema>;

export const idSchema = z.string().regex(/^[\w-]{1,64}$/, 'must be 1 to 64 of letters, digits, "-" and "_"');

/** A name that people choose. YAML and spreadsheets turn a symbol such as 600519 into a number, so one is taken. */
export const labelSchema = z
  .union([z.string(), z.int()], { error: (issue) => (issue.input === undefined ? undefined : 'must be text') })
  .transform(String)
  .pipe(z.string().regex(/^[^\p{Cc}\p{Cs}]{1,128}$/u, 'must be 1 to 128 printable characters'));

/** Any ISO 8601 time with a zone, given back in UTC. */
export const timeSchema = z.iso
  .datetime({
    offset: true,
    abort: true,
    error: (issue) =>
      issue.input === undefined ? undefined : 'must be an ISO 8601 time with a zone, such as 2026-03-02T14:30:00Z',
  })
  .refine((text) => text >= '1971' && text < '2200', 'must be between 1971 and 2199')
  .transform((text) => toIso(fromIso(text)));
