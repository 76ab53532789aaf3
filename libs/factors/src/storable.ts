/** JSON that stands for a factor's state. Text has a quote in front, so bare words are free for what JSON lacks. */
export type Stored = null | boolean | number | string | Stored[];

// Each heads a list of keys and values. Flat lists are several times quicker to build than copies of objects.
const OBJECT = '{';
const MAP = 'Map';

/** Throws on what would not come back the same, such as a function or an instance of a class. */
export function store(value: unknown): Stored {
  if (typeof value === 'number') return Number.isFinite(value) ? value : String(value);
  if (typeof value === 'string') return `'${value}`;
  if (value === undefined) return 'undefined';
  if (value === null || typeof value === 'boolean') return value;
  if (Array.isArray(value)) return Array.from(value, store);
  if (value instanceof Map) return [MAP, ...[...(value as Map<unknown, unknown>)].flat().map(store)];
  if (Object.getPrototypeOf(value) !== Object.prototype)
    throw new Error('its window and memory may hold only numbers, text, arrays, plain objects and Maps');
  const flat: Stored[] = [OBJECT];
  for (const key in value) flat.push(key, store((value as Record<string, unknown>)[key]));
  return flat;
}

export function revive(stored: Stored): unknown {
  if (stored === 'undefined') return undefined;
  if (typeof stored === 'string') return stored.startsWith("'") ? stored.slice(1) : Number(stored);
  if (!Array.isArray(stored)) return stored;
  const [head] = stored;
  if (head !== OBJECT && head !== MAP) return stored.map(revive);
  const entries: [unknown, unknown][] = [];
  for (let at = 1; at < stored.length; at += 2)
    entries.push([head === MAP ? revive(stored[at]!) : stored[at], revive(stored[at + 1]!)]);
  return head === MAP ? new Map(entries) : Object.fromEntries(entries);
}
