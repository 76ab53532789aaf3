/** JSON that stands for a factor's state. Text has a quote in front, so bare words are free for what JSON lacks. */
export type Stored = null | boolean | number | string | Stored[] | { [key: string]: Stored };

const MAP = 'Map';

const mapValues = <From, To>(object: Record<string, From>, convert: (value: From) => To): Record<string, To> =>
  Object.fromEntries(Object.entries(object).map(([key, value]) => [key, convert(value)]));

/** Throws on what would not come back the same, such as a function or an instance of a class. */
export function store(value: unknown): Stored {
  if (typeof value === 'number') return Number.isFinite(value) ? value : String(value);
  if (typeof value === 'string') return `'${value}`;
  if (value === undefined) return 'undefined';
  if (value === null || typeof value === 'boolean') return value;
  if (Array.isArray(value)) return Array.from(value, store);
  if (value instanceof Map) return [MAP, ...Array.from(value, store)];
  if (Object.getPrototypeOf(value) === Object.prototype) return mapValues(value as Record<string, unknown>, store);
  throw new Error('its window and memory may hold only numbers, text, arrays, plain objects and Maps');
}

export function revive(stored: Stored): unknown {
  if (stored === 'undefined') return undefined;
  if (typeof stored === 'string') return stored.startsWith("'") ? stored.slice(1) : Number(stored);
  if (stored === null || typeof stored !== 'object') return stored;
  if (!Array.isArray(stored)) return mapValues(stored, revive);
  return stored[0] === MAP ? new Map(stored.slice(1).map(revive) as [unknown, unknown][]) : stored.map(revive);
}
