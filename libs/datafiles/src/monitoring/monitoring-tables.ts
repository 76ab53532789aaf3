import { InputError, labelSchema, MINUTE, type CalendarName } from '@tranche/contracts';
import { CALENDAR_DATA } from '@tranche/market';
import {
  changedLimits,
  LIMIT_FIELDS,
  limitChangeSchema,
  limitsFault,
  MAX_TIMESLICES,
  type PriceLimits,
  type Sector,
} from '@tranche/monitoring';
import { EMPTY_CELLS, findDecimalMark, readNumber, type DecimalMark } from '../number-style';
import { readUserTable, type UserRow } from '../user-table';
import { validate } from '../validate';

/** Our own CSV files put an apostrophe before a name that a spreadsheet would run as a formula. */
function nameIn<Name extends string>({ place, cells }: UserRow<Name>, column: Name): string {
  const name = cells[column].replace(/^'(?=[=+\-@])/, '') || undefined;
  return validate(labelSchema, name, `${place}: `, () => column);
}

function numberIn<Name extends string>(row: UserRow<Name>, column: Name, mark: DecimalMark): number | undefined {
  const cell = row.cells[column];
  if (EMPTY_CELLS.includes(cell)) return undefined;
  const number = readNumber(cell, mark);
  if (number >= 0 && number < Infinity) return number;
  throw new InputError(`${row.place}: ${column} is ${JSON.stringify(cell.slice(0, 60))}; write a number of 0 or more`);
}

export async function readLimits(path: string, decimal?: DecimalMark): Promise<PriceLimits[]> {
  const rows = await readUserTable(path, ['symbol'], LIMIT_FIELDS, { refuseOthers: /^(bid|ask)|trigger|reset/ });
  const cells = rows.flatMap((row) => LIMIT_FIELDS.map((field) => row.cells[field]));
  if (rows.length > 0 && !cells.some(Boolean))
    throw new InputError(`${path} sets no limit; fill in some of the columns ${LIMIT_FIELDS.join(', ')}`);
  const mark = decimal ?? findDecimalMark(path, cells, rows[0]?.delimiter);
  const table = new Map<string, PriceLimits>();
  for (const row of rows) {
    const symbol = nameIn(row, 'symbol');
    const levels = Object.fromEntries(LIMIT_FIELDS.map((field) => [field, numberIn(row, field, mark)]));
    const limits = changedLimits(undefined, validate(limitChangeSchema, { symbol, ...levels }, `${row.place}: `));
    const fault = limitsFault(limits);
    if (fault) throw new InputError(`${row.place}: ${fault.message}`);
    if (JSON.stringify(table.get(symbol) ?? limits) !== JSON.stringify(limits))
      throw new InputError(`${row.place}: ${symbol} already has other limits; keep one row for each symbol`);
    table.set(symbol, limits);
  }
  return [...table.values()];
}

/** Sectors by their name in lower case, since two tables that people typed may differ in that. */
async function readSymbols(path: string): Promise<Map<string, Sector>> {
  const sectors = new Map<string, Sector>();
  const sectorOf = new Map<string, Sector>();
  for (const row of await readUserTable(path, ['symbol'], ['sector', 'GICS Sector'])) {
    const column = row.cells.sector ? 'sector' : 'GICS Sector';
    if (!row.cells[column]) continue;
    const [symbol, name] = [nameIn(row, 'symbol'), nameIn(row, column)];
    const sector = sectors.get(name.toLowerCase()) ?? { name, symbols: [], maxOrders: [] };
    const earlier = sectorOf.get(symbol);
    if (earlier && earlier !== sector)
      throw new InputError(`${row.place}: ${symbol} is already in ${earlier.name}; keep one row for each symbol`);
    if (!earlier) sector.symbols.push(symbol);
    sectors.set(name.toLowerCase(), sector);
    sectorOf.set(symbol, sector);
  }
  if (sectors.size > 0) return sectors;
  throw new InputError(`${path} gives no symbol a sector; it needs the columns symbol, and sector or GICS Sector`);
}

export interface SectorTables {
  readonly sectors: Sector[];
  /** Named in the norms, and with no symbol. */
  readonly unmatched: string[];
}

function timeslicesOf(calendar: CalendarName): number {
  return (
    CALENDAR_DATA[calendar].sessions?.reduce((sum, { open, close }) => sum + (close - open) / MINUTE, 0) ??
    MAX_TIMESLICES
  );
}

export async function readSectors(
  calendar: CalendarName,
  symbolsPath: string,
  normsPath?: string,
  decimal?: DecimalMark,
): Promise<SectorTables> {
  const sectors = await readSymbols(symbolsPath);
  const rows = normsPath ? await readUserTable(normsPath, ['sector', 'timeslice', 'maxOrders']) : [];
  const counts = rows.map(({ cells }) => cells.maxOrders);
  const mark = decimal ?? findDecimalMark(normsPath ?? '', counts, rows[0]?.delimiter);
  const unmatched = new Set<string>();
  const count = timeslicesOf(calendar);
  for (const row of rows) {
    const name = nameIn(row, 'sector');
    const timeslice = numberIn(row, 'timeslice', mark) ?? NaN;
    if (!Number.isInteger(timeslice) || timeslice >= count)
      throw new InputError(
        `${row.place}: timeslice must be a minute of the trading day, counted from 0: at most ${count - 1} with --calendar ${calendar}`,
      );
    const maxOrders = numberIn(row, 'maxOrders', mark) ?? null;
    const norms = sectors.get(name.toLowerCase())?.maxOrders;
    if (!norms) {
      unmatched.add(name);
      continue;
    }
    while (norms.length <= timeslice) norms.push(null);
    if ((norms[timeslice] ?? maxOrders) !== maxOrders)
      throw new InputError(`${row.place}: ${name} already has another norm for timeslice ${timeslice}; keep one`);
    norms[timeslice] = maxOrders;
  }
  return { sectors: [...sectors.values()], unmatched: [...unmatched] };
}
