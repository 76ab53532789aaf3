/** JSON that stands for a factor's state. Text has a quote in front, so bare words are free for what JSON lacks. */
export type Stored = null | boolean | number | string | Stored[];

/** The keys that an object is expected to have, and what is expected of each value. */
export interface Layout {
  readonly keys: readonly string[];
  readonly parts: readonly (Layout | undefined)[];
}

// Each heads a list of keys and values. Flat lists are several times quicker to build than copies of objects.
const OBJECT = '{';
const MAP = 'Map';
/** Heads the values of an object that has the keys of its layout. */
const LAID_OUT = '=';

type Fields = Record<string, unknown>;

const isPlain = (value: unknown): value is Fields =>
  typeof value === 'object' && value !== null && Object.getPrototypeOf(value) === Object.prototype;

export function layoutOf(sample: unknown): Layout | undefined {
  return isPlain(sample) ? { keys: Object.keys(sample), parts: Object.values(sample).map(layoutOf) } : undefined;
}

/** Throws on what would not come back the same, such as a function or an instance of a class. */
export function store(value: unknown, layout?: Layout): Stored {
  if (typeof value === 'number') return Number.isFinite(value) ? value : String(value);
  if (typeof value === 'string') return `'${value}`;
  if (value === undefined) return 'undefined';
  if (value === null || typeof value === 'boolean') return value;
  if (Array.isArray(value)) return storeEach(value, []);
  if (value instanceof Map) return storeEach([...(value as Map<unknown, unknown>)].flat(), [MAP]);
  if (isPlain(value)) return storeFields(value, layout);
  throw new Error('its window and memory may hold only numbers, text, arrays, plain objects and Maps');
}

function storeEach(values: readonly unknown[], list: Stored[]): Stored[] {
  for (let index = 0; index < values.length; index++) list.push(store(values[index]));
  return list;
}

function storeFields(fields: Fields, layout: Layout | undefined): Stored[] {
  const list: Stored[] = [layout ? LAID_OUT : OBJECT];
  let index = 0;
  for (const key in fields) {
    if (layout === undefined) list.push(key);
    else if (key !== layout.keys[index]) return storeFields(fields, undefined);
    list.push(store(fields[key], layout?.parts[index++]));
  }
  return list;
}

/** Give it the layout that `store` had. */
export function revive(stored: Stored, layout?: Layout): unknown {
  if (stored === 'undefined') return undefined;
  if (typeof stored === 'string') return stored.startsWith("'") ? stored.slice(1) : Number(stored);
  if (!Array.isArray(stored)) return stored;
  const [head, ...rest] = stored;
  if (head === LAID_OUT)
    return Object.fromEntries(rest.map((part, index) => [layout!.keys[index], revive(part, layout!.parts[index])]));
  if (head !== OBJECT && head !== MAP) return stored.map((item) => revive(item));
  const entries: [unknown, unknown][] = [];
  for (let at = 0; at < rest.length; at += 2)
    entries.push([head === MAP ? revive(rest[at]!) : rest[at], revive(rest[at + 1]!)]);
  return head === MAP ? new Map(entries) : Object.fromEntries(entries);
}
