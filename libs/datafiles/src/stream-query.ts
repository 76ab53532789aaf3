import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import type { DuckDBConnection, DuckDBDataChunk } from '@duckdb/node-api';
import { messageOf } from '@tranche/contracts';
import { Vectors } from './vectors';

const CELLS_BETWEEN_COLLECTIONS = 2 ** 19;
/** Handing over a chunk that is already made takes less. */
const LONG_WAIT_MS = 0.3;
const MAX_CHUNKS_IN_HAND = 4;

/** DuckDB refused the query, or a row on its way. */
export class QueryFailed extends Error {}

const failure = (error: unknown): QueryFailed => new QueryFailed(messageOf(error));

let collect: NodeJS.GCFunction | undefined;
let uncollectedCells = 0;

/** Only a collection frees a chunk, and V8, which cannot see a chunk's size, would let over 100 MB of them pile up. */
function collectNowAndThen(cells: number): void {
  uncollectedCells += cells;
  if (uncollectedCells < CELLS_BETWEEN_COLLECTIONS) return;
  uncollectedCells = 0;
  if (!collect) {
    setFlagsFromString('--expose-gc');
    collect = runInNewContext('gc') as NodeJS.GCFunction;
  }
  collect({ type: 'minor' });
}

/**
 * A query's rows, chunk by chunk. DuckDB works only inside a fetch, so one is always under way while the caller works.
 * It makes two chunks at a time: after a long wait the second is taken at once, so that the fetch under way has work.
 */
export async function* streamQuery(connection: DuckDBConnection, sql: string): AsyncGenerator<Vectors> {
  const { bindings } = await import('./duckdb');
  // DuckDB would fill any larger buffer while the caller waits.
  await connection.run("SET max_streaming_buffer_size = '1KB'");
  const result = await connection.stream(sql).catch(failure);
  if (result instanceof QueryFailed) throw result;
  const fetch = (): Promise<DuckDBDataChunk | QueryFailed | null> => result.fetchChunk().catch(failure);
  const inHand: Vectors[] = [];
  let cells = 0;
  let next = fetch();
  try {
    for (;;) {
      const askedAt = performance.now();
      const chunk = await next;
      if (!chunk || chunk instanceof QueryFailed || chunk.rowCount === 0) {
        yield* inHand;
        if (chunk instanceof QueryFailed) throw chunk;
        return;
      }
      const hasWaited = performance.now() - askedAt > LONG_WAIT_MS;
      next = fetch();
      cells += chunk.rowCount * chunk.columnCount;
      if (inHand.push(new Vectors(bindings, chunk)) < MAX_CHUNKS_IN_HAND && hasWaited) continue;
      yield* inHand.splice(0);
      collectNowAndThen(cells);
      cells = 0;
    }
  } finally {
    await next;
  }
}
