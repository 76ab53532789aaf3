import type * as z from 'zod';
import { InputError } from '@tranche/contracts';

const MAX_FAULTS_SHOWN = 5;

const fieldName = (path: readonly PropertyKey[]): string =>
  path.map((key, index) => (typeof key === 'number' ? `[${key}]` : `${index === 0 ? '' : '.'}${String(key)}`)).join('');

/** Parses a user's input, or throws an error that names each faulty field after `prefix`. */
export function validate<Schema extends z.ZodType>(
  schema: Schema,
  input: unknown,
  prefix: string,
  nameOf: (path: readonly PropertyKey[]) => string = fieldName,
): z.output<Schema> {
  const result = schema.safeParse(input, { error: (issue) => (issue.input === undefined ? 'is missing' : undefined) });
  if (result.success) return result.data;
  const faults = result.error.issues.flatMap((issue) =>
    issue.code === 'unrecognized_keys'
      ? issue.keys.map((key) => `${nameOf([...issue.path, key])}: is not a known key; check its spelling`)
      : [[nameOf(issue.path), issue.message].filter(Boolean).join(': ')],
  );
  throw new InputError(prefix + faults.slice(0, MAX_FAULTS_SHOWN).join('\n  '));
}
