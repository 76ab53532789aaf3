import type { DuckDBConnection } from '@duckdb/node-api';
import { InputError } from '@tranche/contracts';
import { BrokenCell, explainBrokenRow } from './broken-row';
import { assertQuotesClose } from './csv-records';
import { cleanCell } from './csv-text';
import type { DataFile } from './data-file';
import { withConnection, type Threading } from './database';
import { NO_RECORD, RAGGED, relationOf, type Care } from './relation';
import { addSkipped, type Skipped } from './skipped';
import { QueryFailed, streamQuery } from './stream-query';
import type { Vectors } from './vectors';

/** What a row says of its origin. Each is undefined where the file has no such column, or the cell is empty. */
export interface Labels {
  readonly venue: string | undefined;
  readonly symbol: string | undefined;
  readonly exchange: string | undefined;
}

export interface Batch<Group> {
  readonly times: Float64Array;
  /** Undefined for a row that is left out. */
  readonly groups: readonly (Group | undefined)[];
  /** The reader's `columns`, by their index. */
  readonly vectors: Vectors;
}

export interface RowReader<Group extends object> {
  /** SQL expressions over the file's relation, each a DOUBLE or a DOUBLE[]. */
  readonly columns: readonly string[];
  /** What rows with these labels belong to, or the reason to leave them out. Answers are remembered. */
  groupOf(labels: Labels): Group | string;
  take(batch: Batch<Group>): void | Promise<void>;
}

export interface ScanOptions {
  readonly timezone: string;
  /** Give rows in time order, and in file order at equal times. */
  readonly ordered: boolean;
  readonly signal?: AbortSignal;
}

export const EARLIEST = Date.UTC(1971, 0) * 1000;
export const LATEST = Date.UTC(2200, 0) * 1000;
const MAX_REMEMBERED_LABELS = 200_000;

/** The columns that follow the reader's. */
const Own = { time: 0, key: 1, venue: 2, symbol: 3, exchange: 4, skip: 5, row: 6 } as const;

/** A map finds a small integer several times as fast as a double. Two keys that share a slot are learnt in turns. */
const slotOf = (key: number): number => key & 0x3fffffff;

class OutOfOrder extends Error {}

/** One pass over a file. Text crosses into JavaScript only the first time that its hash is seen. */
class Pass<Group extends object> {
  readonly skipped: Skipped = {};
  private readonly known = new Map<number, { key: number; group: Group | string }>();
  private lastTime = -Infinity;

  constructor(
    private readonly file: DataFile,
    private readonly reader: RowReader<Group>,
    private readonly order: 'any' | 'check' | 'sort',
  ) {}

  async run(connection: DuckDBConnection, care: Care, signal: AbortSignal | undefined): Promise<void> {
    signal?.throwIfAborted();
    const own = this.reader.columns.length;
    const labels = ['rawVenue', 'rawSymbol', 'rawExchange', 'skip'];
    const columns = [...this.reader.columns, 'time', `(hash(${labels.join()}) >> 11)::DOUBLE`, ...labels];
    if (this.order === 'sort') columns.push('(row_number() OVER () - 1)::DOUBLE');
    const sort = this.order === 'sort' ? `ORDER BY ${own + Own.time + 1} NULLS FIRST, ${own + Own.row + 1}` : '';
    const sql = `SELECT ${columns.join()} FROM ${relationOf(this.file, care)} ${sort}`;
    let rowsBefore = 0;
    for await (const vectors of streamQuery(connection, sql)) {
      signal?.throwIfAborted();
      try {
        await this.reader.take(this.batchOf(vectors));
      } catch (error) {
        if (!(error instanceof BrokenCell)) throw error;
        const index = this.order === 'sort' ? vectors.numbers(own + Own.row)[error.row]! : rowsBefore + error.row;
        throw await explainBrokenRow(this.file, index, error);
      }
      rowsBefore += vectors.rowCount;
    }
  }

  private batchOf(vectors: Vectors): Batch<Group> {
    const own = this.reader.columns.length;
    const times = vectors.numbers(own + Own.time);
    const keys = vectors.numbers(own + Own.key);
    const groups = new Array<Group | undefined>(times.length);
    let { lastTime } = this;
    let group: Group | string = NO_RECORD;
    for (let row = 0; row < times.length; row++) {
      const key = keys[row]!;
      if (row === 0 || key !== keys[row - 1]) {
        const known = this.known.get(slotOf(key));
        group = known?.key === key ? known.group : this.learn(vectors, row, key);
      }
      if (typeof group === 'string') {
        if (group !== NO_RECORD) addSkipped(this.skipped, group);
        continue;
      }
      const time = times[row]!;
      if (!(time >= EARLIEST && time < LATEST))
        throw new BrokenCell(
          'time',
          'is not a time from 1971 to 2199; write it like the first rows, or as 2026-03-02T14:30:00Z',
        ).at(row);
      if (time < lastTime && this.order === 'check') throw new OutOfOrder();
      lastTime = time;
      groups[row] = group;
    }
    this.lastTime = lastTime;
    return { times, groups, vectors };
  }

  private learn(vectors: Vectors, row: number, key: number): Group | string {
    const text = (column: number): string | undefined =>
      cleanCell(vectors.text(this.reader.columns.length + column, row)) || undefined;
    const skip = text(Own.skip);
    if (skip === RAGGED) throw new BrokenCell(undefined, 'complete or remove the row').at(row);
    const labels = { venue: text(Own.venue), symbol: text(Own.symbol), exchange: text(Own.exchange) };
    for (const field of ['symbol', 'venue'] as const)
      if (!skip && this.file.columns[field] && !labels[field] && !this.file.source[field])
        throw new BrokenCell(field, `names no ${field}; fill it in or remove the row`).at(row);
    const group = skip ?? this.reader.groupOf(labels);
    if (this.known.size >= MAX_REMEMBERED_LABELS) this.known.clear();
    this.known.set(slotOf(key), { key, group });
    return group;
  }
}

let lastSort: Promise<unknown> = Promise.resolve();

/** A sort takes every core, and all the memory that DuckDB is allowed. */
function afterOtherSorts(sort: () => Promise<void>): Promise<void> {
  const sorted = lastSort.then(sort);
  lastSort = sorted.catch(() => undefined);
  return sorted;
}

/**
 * Streams a file's rows to a reader. A tidy, sorted file is read once, at full speed. Any other is begun again with
 * more care or with a sort, so `start` must give a reader that has forgotten any earlier attempt.
 */
export async function scanRows<Group extends object, Reader extends RowReader<Group>>(
  file: DataFile,
  { timezone, ordered, signal }: ScanOptions,
  start: () => Reader & RowReader<Group>,
): Promise<{ reader: Reader; skipped: Skipped }> {
  // Daily TAQ files end in a trailer, which would fail a quick pass only at its very end.
  let care: Care = file.layout.nanosecondClock && file.table.csv?.delimiter === '|' ? 'careful' : 'quick';
  let order: 'any' | 'check' | 'sort' = ordered ? 'check' : 'any';
  for (;;) {
    if (care === 'careful') await assertQuotesClose(file.table);
    const reader = start();
    const pass = new Pass<Group>(file, reader, order);
    try {
      const run = (threading: Threading): Promise<void> =>
        withConnection(timezone, (connection) => pass.run(connection, care, signal), threading);
      await (order === 'sort' ? afterOtherSorts(() => run('parallel')) : run('serial'));
      return { reader, skipped: pass.skipped };
    } catch (error) {
      if (error instanceof OutOfOrder) order = 'sort';
      else if (!(error instanceof QueryFailed)) throw error;
      else if (care === 'quick' && file.table.csv) care = 'careful';
      else
        throw new InputError(
          `${file.table.path} cannot be read: ${error.message.split(/\n\s*\n|Possible/)[0]?.slice(0, 500)}`,
        );
    }
  }
}
