import { InputError, messageOf } from '@tranche/contracts';
import { assertQuotesClose } from './csv-records';
import { parseRows, readText, type CsvRow } from './csv-text';
import { isParquet, likelyDelimiters, plainName, readParquetRows } from './table';

const MAX_MEGABYTES = 16;
const MAX_PARQUET_ROWS = 200_000;

export interface UserRow<Name extends string> {
  /** The file and row, to begin a message with. */
  readonly place: string;
  /** Trimmed; empty where an optional column is absent. */
  readonly cells: Readonly<Record<Name, string>>;
  /** Undefined for Parquet. */
  readonly delimiter: string | undefined;
}

async function* readingsOf(path: string): AsyncGenerator<{ rows: readonly CsvRow[]; delimiter?: string }> {
  const tooLarge = (limit: string): InputError =>
    new InputError(`${path} is too large for a table: the limit is ${limit}`);
  if (isParquet(path)) {
    const { names, sample } = await readParquetRows(path, 0, MAX_PARQUET_ROWS + 1);
    if (sample.length > MAX_PARQUET_ROWS) throw tooLarge(`${MAX_PARQUET_ROWS} rows`);
    yield { rows: [names, ...sample].map((cells, line) => ({ line, cells })) };
    return;
  }
  const { text, whole } = await readText(path, MAX_MEGABYTES * 2 ** 20);
  if (!whole) throw tooLarge(`${MAX_MEGABYTES} MB`);
  for (const delimiter of likelyDelimiters(text)) {
    await assertQuotesClose({ path, csv: { delimiter, skipLines: 0 } });
    try {
      yield { rows: parseRows(text, delimiter, { strict: true }), delimiter };
    } catch (error) {
      throw new InputError(`${path}: ${messageOf(error)}`);
    }
  }
}

/** Reads a small table that people edit, with its columns in any order and letter case, below any title. */
export async function readUserTable<Name extends string>(
  path: string,
  needed: readonly Name[],
  optional: readonly Name[] = [],
  /** Any other column whose plain name matches this is taken for a misspelling. */
  { refuseOthers }: { refuseOthers?: RegExp } = {},
): Promise<UserRow<Name>[]> {
  let found: readonly string[] | undefined;
  for await (const { rows, delimiter } of readingsOf(path)) {
    found ??= rows[0]?.cells;
    const start = rows.findIndex(({ cells }) => needed.every((name) => cells.map(plainName).includes(plainName(name))));
    const header = rows[start]?.cells.map(plainName);
    if (!header) continue;
    const columns = [...needed, ...optional].map((name) => [name, header.indexOf(plainName(name))] as const);
    const twice = columns.find(([name, column]) => header.lastIndexOf(plainName(name)) !== column);
    if (twice) throw new InputError(`${path} has the column "${twice[0]}" twice; remove one`);
    const odd = header.findIndex(
      (name, at) => refuseOthers?.test(name) && !columns.some(([, column]) => column === at),
    );
    if (odd >= 0)
      throw new InputError(`${path} has the column "${rows[start]!.cells[odd]}"; use one of ${optional.join(', ')}`);
    const isHeader = (cells: readonly string[]): boolean =>
      cells.length === header.length && cells.every((cell, column) => plainName(cell) === header[column]);
    return rows
      .slice(start + 1)
      .filter(({ cells }) => !cells[0]?.startsWith('#') && !isHeader(cells))
      .map(({ line, cells }) => {
        const place = `${path}, row ${line}`;
        if (cells.slice(header.length).some(Boolean))
          throw new InputError(`${place} has more cells than the header; quote any cell that holds the separator`);
        const named = columns.map(([name, column]) => [name, cells[column] ?? '']);
        return { place, delimiter, cells: Object.fromEntries(named) as Record<Name, string> };
      });
  }
  throw new InputError(
    `${path} needs the columns ${needed.join(', ')}, but begins with ${found?.join(', ').slice(0, 200) || 'nothing'}`,
  );
}
