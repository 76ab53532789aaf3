import type { JsonSchema } from '@tranche/orders';
import { inWords } from '../data/figures';
import { typedNumber, typedTime } from '../data/typed';

export interface TicketField {
  /** As a refusal names it: `algo.intervalSeconds.min`. */
  readonly path: string;
  readonly label: string;
  readonly kind: 'text' | 'amount' | 'number' | 'boolean' | 'time' | 'json';
  readonly choices?: readonly string[];
  readonly fallback?: string;
  readonly isRequired: boolean;
}

export type Values = Readonly<Record<string, string>>;

/** The server fills these in. */
const NOT_ASKED = ['requestId', 'operator'];

function kindOf({ type, format, anyOf }: JsonSchema): TicketField['kind'] {
  if (format === 'date-time') return 'time';
  if (type === 'number' || type === 'integer') return 'number';
  if (type === 'boolean') return type;
  if (type === 'array' || type === 'object') return 'json';
  return [type, ...(anyOf?.map((each) => each.type) ?? [])].flat().includes('number') ? 'amount' : 'text';
}

export const algorithmsOf = (request: JsonSchema): JsonSchema[] => (request.properties!['algo'] as JsonSchema).oneOf!;

/** One field for each leaf of an object's schema. */
export function fieldsOf({ properties = {}, required = [] }: JsonSchema, prefix = '', isNeeded = true): TicketField[] {
  return (Object.entries(properties) as [string, JsonSchema][]).flatMap(([name, schema]): TicketField[] => {
    const [path, isRequired] = [prefix + name, isNeeded && required.includes(name)];
    if (schema.properties) return fieldsOf(schema, `${path}.`, isRequired);
    if (schema.oneOf || schema.const !== undefined || NOT_ASKED.includes(path)) return [];
    const kind = kindOf(schema);
    const words = inWords(path.replace(/^algo\./, '').replaceAll('.', ' ')).replace(/\bid\b/i, 'ID');
    const choices = kind === 'boolean' ? ['true', 'false'] : schema.enum?.map(String);
    const fallback = schema.default === undefined ? undefined : String(schema.default);
    return [{ path, label: kind === 'time' ? `${words} (UTC)` : words, kind, choices, fallback, isRequired }];
  });
}

/** What cannot be read goes as it was typed, so that the node's refusal names the field. */
function valueOf({ kind }: TicketField, text: string, today: string): unknown {
  if (kind === 'text') return text;
  if (kind === 'time') return typedTime(text, today);
  if (kind === 'amount') return typedNumber(text);
  try {
    return JSON.parse(typedNumber(text).replace(/^\./, '0.'));
  } catch {
    return text;
  }
}

export function requestOf(fields: readonly TicketField[], values: Values, today: string): object {
  const request: Record<string, unknown> = { algo: { type: values['algo.type'] } };
  for (const field of fields) {
    const text = values[field.path]?.trim();
    if (!text) continue;
    const names = field.path.split('.');
    const last = names.pop()!;
    const parent = names.reduce((outer, name) => (outer[name] ??= {}) as Record<string, unknown>, request);
    parent[last] = valueOf(field, text, today);
  }
  return request;
}
