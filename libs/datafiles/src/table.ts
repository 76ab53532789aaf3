import { InputError, messageOf } from '@tranche/contracts';
import { cleanCell, DELIMITERS, parseRows, readText, type CsvRow } from './csv-text';
import { sqlPath, withConnection } from './database';

const HEAD_BYTES = 200_000;
const SAMPLE_ROWS = 100;
const MAX_TITLE_ROWS = 20;
const SAMPLE_CELL_LENGTH = 200;

/** One way to read the start of a file as columns. */
export interface Table {
  readonly path: string;
  /** Empty where the file has no header. */
  readonly names: readonly string[];
  readonly width: number;
  readonly sample: readonly (readonly string[])[];
  /** Parquet only: each column's DuckDB type. */
  readonly types?: readonly string[];
  readonly csv?: { readonly delimiter: string; readonly skipLines: number };
}

export const isParquet = (path: string): boolean => /\.(parquet|parq|pq)$/i.test(path);

/** Case, spaces and punctuation in a column's name do not count. */
export const plainName = (name: string): string => name.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');

export const parquetScan = (path: string): string => `read_parquet(${sqlPath(path)}, hive_partitioning = false)`;

/** Rows of a Parquet file as text, with each list cut to its first item. */
export async function readParquetRows(path: string, offset: number, limit: number): Promise<Table> {
  return withConnection(
    'UTC',
    async (connection) => {
      try {
        const empty = await connection.run(`FROM ${parquetScan(path)} LIMIT 0`);
        const types = empty.columnTypes().map(String);
        const cells = types.map(
          (type, index) => `CAST(${type.endsWith(']') ? `(#${index + 1})[1]` : `#${index + 1}`} AS VARCHAR)`,
        );
        const rows = await connection.runAndReadAll(
          `SELECT ${cells.join()} FROM (FROM ${parquetScan(path)} LIMIT ${limit} OFFSET ${offset})`,
        );
        const sample = rows.getRows().map((row) => row.map((cell) => cleanCell(String(cell ?? ''))));
        return { path, names: empty.columnNames(), width: types.length, types, sample };
      } catch (error) {
        throw new InputError(`${path} is not a whole Parquet file: ${messageOf(error).split('\n')[0]}`);
      }
    },
    'serial',
  );
}

/** The delimiters that could be a text's, likeliest first. Commas come last among equals: they may be decimal. */
export function likelyDelimiters(text: string): string[] {
  const lines = text
    .slice(0, HEAD_BYTES)
    .split(/[\r\n]+/, 2 * MAX_TITLE_ROWS)
    .map((line) => line.replace(/"[^"]*"/g, ''));
  const linesWith = (delimiter: string): number => lines.filter((line) => line.includes(delimiter)).length;
  const found = DELIMITERS.toReversed().filter(linesWith);
  return found.length === 0 ? [','] : found.sort((one, other) => linesWith(other) - linesWith(one));
}

const looksLikeData = ({ cells }: CsvRow): boolean =>
  cells.filter((cell) => /^[\d-][\d\s.,:/TZ+-]*$/.test(cell)).length > 1;

/** Each way to read a file: with every row above its data as the header, nearest first, and then with none. */
export async function* tablesOf(path: string): AsyncGenerator<Table> {
  if (isParquet(path)) {
    yield await readParquetRows(path, 0, SAMPLE_ROWS);
    return;
  }
  const { text } = await readText(path, HEAD_BYTES);
  if (text.trim() === '') throw new InputError(`${path} holds no rows; it needs a header and data`);
  for (const delimiter of likelyDelimiters(text)) {
    const rows = parseRows(text, delimiter, { limit: SAMPLE_ROWS });
    const from = (index: number): string[][] =>
      rows.slice(index).map(({ cells }) => cells.map((cell) => cell.slice(0, SAMPLE_CELL_LENGTH)));
    const firstData = rows.findIndex(looksLikeData);
    const above = rows.slice(0, Math.min(MAX_TITLE_ROWS, firstData < 0 ? rows.length : firstData));
    for (const [index, { cells, line }] of [...above.entries()].reverse())
      yield { path, names: cells, width: cells.length, sample: from(index + 1), csv: { delimiter, skipLines: line } };
    const first = rows[firstData];
    if (first)
      yield {
        path,
        names: [],
        width: first.cells.length,
        sample: from(firstData),
        csv: { delimiter, skipLines: first.line - 1 },
      };
  }
}

/** The filled cells of some columns in the sample. */
export function sampleOf({ sample }: Table, columns: readonly number[]): string[] {
  return sample.flatMap((row) => columns.map((column) => row[column] ?? '')).filter(Boolean);
}

export function columnName({ names }: Table, column: number): string {
  return names[column] ? JSON.stringify(names[column]) : `column ${column + 1}`;
}
