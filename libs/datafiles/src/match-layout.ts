import { InputError } from '@tranche/contracts';
import { LAYOUTS, type Layout } from './layouts';
import { FIELDS, isLevelField, LEVEL_FIELDS, MAX_DEPTH, type Field, type Source } from './source';
import { columnName, plainName, tablesOf, type Table } from './table';

/** The index of each field's column; for a side of a book, of each level's. */
export type Columns = Readonly<Partial<Record<Field, readonly number[]>>>;

export interface Match {
  readonly table: Table;
  readonly layout: Layout;
  readonly columns: Columns;
}

const MAX_NAMES_SHOWN = 60;

function findColumns(names: readonly string[], choices: string): number[] | undefined {
  for (const choice of choices.split(' ')) {
    const pattern = new RegExp(`^${choice.split('#').map(plainName).join('(\\d+)')}$`);
    const found = names.flatMap((name, column) => {
      const match = pattern.exec(name);
      return match ? [{ column, level: Number(match[1] ?? 0) }] : [];
    });
    if (found.length > 0) return found.sort((one, other) => one.level - other.level).map(({ column }) => column);
  }
  return undefined;
}

/** The user's `columns`, or the first of them that the table lacks. */
function mappedColumns({ names, width }: Table, mapping: Source['columns'] = {}): Columns | string {
  const columns: Partial<Record<Field, number[]>> = {};
  const entries = Object.entries(mapping).sort(([one], [other]) => one.localeCompare(other, 'en', { numeric: true }));
  for (const [key, wanted] of entries) {
    for (const name of [wanted].flat()) {
      let column = typeof name === 'number' ? name - 1 : names.indexOf(name);
      if (column < 0) column = names.findIndex((found) => plainName(found) === plainName(String(name)));
      if (column < 0 || column >= width)
        return `columns.${key} is ${JSON.stringify(name)}, but there is no such column`;
      (columns[key.replace(/\d+$/, '') as Field] ??= []).push(column);
    }
  }
  return columns;
}

/** The header's names are plain ones. */
function bind(layout: Layout, header: readonly string[], mapped: Columns): { columns: Columns; missing: Field[] } {
  const taken = new Set(Object.values(mapped).flat());
  const names = header.map((name, column) => (taken.has(column) ? '' : name));
  const columns: Partial<Record<Field, readonly number[]>> = {};
  for (const field of FIELDS) {
    const choices = layout.needs[field] ?? layout.takes?.[field];
    const found = mapped[field] ?? (choices && findColumns(names, choices));
    if (found) columns[field] = found;
  }
  return { columns, missing: FIELDS.filter((field) => layout.needs[field] && !columns[field]) };
}

/** Binance's files are told apart by their width, and by where the epoch time and the maker flag are. */
function matchHeaderless(table: Table): Match | undefined {
  const row = table.sample[0] ?? [];
  for (const layout of LAYOUTS)
    for (const names of layout.headerless?.map((header) => header.split(' ')) ?? []) {
      const { columns } = bind(layout, names.map(plainName), {});
      const holds = (field: Field, pattern: RegExp): boolean =>
        (columns[field] ?? []).every((column) => pattern.test(row[column] ?? ''));
      if (names.length === table.width && holds('time', /^\d{13}(\d{3})?$/) && holds('buyerIsMaker', /^(true|false)$/i))
        return { table, layout, columns };
    }
  return undefined;
}

function matchHeader(table: Table, mapped: Columns): Match | undefined {
  const names = table.names.map(plainName);
  const mapsLevels = LEVEL_FIELDS.some((field) => mapped[field]);
  for (const layout of LAYOUTS) {
    // With every needed field mapped, any vendor's layout would fit; its rules apply only if its own names are there.
    const isVendors = !['books', 'trades', 'candles'].includes(layout.name);
    if (isVendors && bind(layout, names, {}).missing.length > 0) continue;
    if ((mapsLevels && !layout.needs.bidPrice) || (mapped.volume && layout.kind !== 'candle')) continue;
    const { columns, missing } = bind(layout, names, mapped);
    if (missing.length === 0) return { table, layout, columns };
  }
  return undefined;
}

function check(match: Match): Match {
  const { table, columns } = match;
  for (const field of FIELDS) {
    const names = (columns[field] ?? []).map((column) => plainName(table.names[column] ?? '') || column);
    const twice = columns[field]?.find((_, index) => names.indexOf(names[index] ?? '') !== index);
    if (twice !== undefined && (!isLevelField(field) || table.names.length > 0))
      throw new InputError(
        `${table.path} has ${columnName(table, twice)} twice; remove one, or choose by position in "columns"`,
      );
  }
  const counts = LEVEL_FIELDS.map((field) => columns[field]?.length ?? 0);
  if (counts[0] !== counts[1] || counts[2] !== counts[3])
    throw new InputError(
      `${table.path}: each level needs a price and a quantity column, but there are ` +
        LEVEL_FIELDS.map((field, index) => `${counts[index]} for ${field}`).join(', '),
    );
  if (Math.max(...counts) > MAX_DEPTH) throw new InputError(`${table.path} has more than ${MAX_DEPTH} levels a side`);
  return match;
}

function describeColumns({ names, width }: Table): string {
  if (names.length === 0) return `no header and ${width} columns`;
  const shown = names.slice(0, MAX_NAMES_SHOWN).map((name) => JSON.stringify(name.slice(0, 40)));
  return `the columns ${shown.join(', ')}${names.length > shown.length ? ', …' : ''}`;
}

/** Finds a file's header, its layout and the column of each field. */
export async function matchLayout(path: string, mapping: Source['columns']): Promise<Match> {
  let likeliest: { table: Table; mapped: Columns | string } | undefined;
  for await (const table of tablesOf(path)) {
    const mapped = mappedColumns(table, mapping);
    if (!likeliest || table.width > likeliest.table.width) likeliest = { table, mapped };
    if (typeof mapped === 'string') continue;
    const match = table.names.length === 0 && !mapping ? matchHeaderless(table) : matchHeader(table, mapped);
    if (match) return check(match);
  }
  const found = `Found ${likeliest ? describeColumns(likeliest.table) : 'no columns'}.`;
  if (typeof likeliest?.mapped === 'string') throw new InputError(`${path}: ${likeliest.mapped}. ${found}`);
  throw new InputError(
    `${path} has no known layout. ${found} Books need time, bidPrice1, bidQty1, askPrice1, askQty1; ` +
      'trades need time, price, quantity; candles need time, volume. Rename the columns, or map them with "columns".',
  );
}
