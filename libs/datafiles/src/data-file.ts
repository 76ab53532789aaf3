import { basename } from 'node:path';
import { findFiles } from './find-files';
import { matchLayout, type Match } from './match-layout';
import { findDecimalMark, readNumber, type DecimalMark } from './number-style';
import { LEVEL_FIELDS, NUMBER_FIELDS, type Source } from './source';
import { sampleOf, type Table } from './table';
import { timeReadingOf, type TimeReading } from './time-sql';

/** A file with all that its first rows and its source say about how to read it. */
export interface DataFile extends Match {
  readonly source: Source;
  readonly time: TimeReading;
  readonly decimal: DecimalMark;
  /** The file's prices are divided by this. */
  readonly priceScale: number;
  /** Whether one cell holds all the levels of a side. */
  readonly hasLists: boolean;
  /** For a file without a symbol column. */
  readonly symbol: string | undefined;
}

// No listed instrument costs this much, and in billionths it is a tenth of a cent.
const LEAST_FIXED_POINT_PRICE = 1e6;

function holdsLists(table: Table, columns: readonly number[]): boolean {
  const [column] = columns;
  if (column === undefined || columns.length > 1) return false;
  if (table.types?.[column]?.endsWith(']')) return true;
  if (/\d/.test(table.names[column] ?? '')) return false;
  // In a file that commas separate, a comma in a cell is not decimal.
  const marks: DecimalMark[] = table.csv?.delimiter === ',' ? ['.'] : ['.', ','];
  const isList = (cell: string): boolean => /^\[|,/.test(cell) && marks.every((mark) => isNaN(readNumber(cell, mark)));
  return sampleOf(table, columns).some(isList);
}

function priceScaleOf({ table, layout, columns }: Match, { priceScale }: Source): number {
  // 10000 and 0.0001 can only mean the same thing.
  if (priceScale)
    return Number(priceScale) >= 1 ? Number(priceScale) : Number((1 / Number(priceScale)).toPrecision(15));
  const prices = layout.fixedPointScale
    ? sampleOf(table, [...(columns.bidPrice ?? []), ...(columns.askPrice ?? [])])
    : [];
  const isFixedPoint =
    prices.length > 0 && prices.every((cell) => /^\d+$/.test(cell) && Number(cell) >= LEAST_FIXED_POINT_PRICE);
  return (isFixedPoint && layout.fixedPointScale) || 1;
}

/** Describes a file from its first rows only. */
export async function describeFile(path: string, source: Source): Promise<DataFile> {
  const match = await matchLayout(path, source.columns);
  const { table, layout, columns } = match;
  const hasLists = [columns.bidPrice, columns.askPrice].some((prices = []) => holdsLists(table, prices));
  const numbers = [...NUMBER_FIELDS, ...(hasLists ? [] : LEVEL_FIELDS)].flatMap((field) => columns[field] ?? []);
  return {
    ...match,
    source,
    hasLists,
    time: timeReadingOf(match, source),
    decimal: source.decimal ?? findDecimalMark(path, sampleOf(table, numbers), table.csv?.delimiter),
    priceScale: priceScaleOf(match, source),
    symbol: source.symbol ?? layout.symbolInFileName?.exec(basename(path))?.[1],
  };
}

export async function* dataFilesOf(source: Source): AsyncGenerator<DataFile> {
  for (const path of await findFiles(source.path)) yield await describeFile(path, source);
}
