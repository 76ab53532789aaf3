import type * as z from 'zod';

export const ERROR_CODES = [
  'invalid_request',
  'unknown_instrument',
  'duplicate_id',
  'not_found',
  'invalid_state',
  'risk_limit',
  'overloaded',
  'unavailable',
] as const;
export type ErrorCode = (typeof ERROR_CODES)[number];

export interface Problem {
  readonly code: ErrorCode;
  readonly message: string;
  readonly field?: string;
}

export interface Refusal {
  readonly ok: false;
  readonly error: Problem;
}

export type Reply<Body> = ({ readonly ok: true } & Body) | Refusal;

export function refusal(code: ErrorCode, message: string, field?: string): Refusal {
  return { ok: false, error: field === undefined ? { code, message } : { code, message, field } };
}

export const namesMissingField = {
  error: (issue: { input?: unknown }) => (issue.input === undefined ? 'is required' : undefined),
};

/** Checks input against a schema. A refusal names the first wrong field, below `prefix` if given. */
export function validate<Schema extends z.ZodType>(
  schema: Schema,
  input: unknown,
  prefix?: string,
): Reply<{ value: z.output<Schema> }> {
  const result = schema.safeParse(input, namesMissingField);
  if (result.success) return { ok: true, value: result.data };
  // A misspelt field also shows up as a missing one; the misspelling is the cause.
  const issue = result.error.issues.find(({ code }) => code === 'unrecognized_keys') ?? result.error.issues[0]!;
  const unknown = issue.code === 'unrecognized_keys' ? [issue.keys[0]!.slice(0, 64)] : [];
  const field = [...(prefix ? [prefix] : []), ...issue.path.map(String), ...unknown].join('.') || undefined;
  const cause = unknown.length > 0 ? 'is not a known field' : issue.message;
  return refusal('invalid_request', field ? `${field}: ${cause}` : cause, field);
}
