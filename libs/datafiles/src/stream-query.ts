import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import type { DuckDBConnection } from '@duckdb/node-api';
import { messageOf } from '@tranche/contracts';
import { Vectors } from './vectors';

const CELLS_BETWEEN_COLLECTIONS = 2 ** 19;

/** DuckDB refused the query, or a row on its way. */
export class QueryFailed extends Error {}

function failed(error: unknown): never {
  throw new QueryFailed(messageOf(error));
}

let collect: NodeJS.GCFunction | undefined;

/** Only a collection frees a chunk, and V8, which cannot see a chunk's size, would let over 100 MB of them pile up. */
function freeChunks(): void {
  if (!collect) {
    setFlagsFromString('--expose-gc');
    collect = runInNewContext('gc') as NodeJS.GCFunction;
  }
  collect({ type: 'minor' });
}

/** A query's rows, chunk by chunk. DuckDB makes the next chunk while the caller works on this one. */
export async function* streamQuery(connection: DuckDBConnection, sql: string): AsyncGenerator<Vectors> {
  const { bindings } = await import('./duckdb');
  // With room for more than a chunk, DuckDB would fill it all while the caller waits, and then wait in turn.
  await connection.run("SET max_streaming_buffer_size = '1KB'");
  const result = await connection.stream(sql).catch(failed);
  let next = result.fetchChunk();
  try {
    for (let cells = 0; ;) {
      const chunk = await next.catch(failed);
      if (!chunk || chunk.rowCount === 0) return;
      next = result.fetchChunk();
      // It may fail while the caller is still at work, and is reported in its turn.
      next.catch(() => undefined);
      if (cells >= CELLS_BETWEEN_COLLECTIONS) {
        freeChunks();
        cells = 0;
      }
      cells += chunk.rowCount * chunk.columnCount;
      yield new Vectors(bindings, chunk);
    }
  } finally {
    await next.catch(() => undefined);
  }
}
