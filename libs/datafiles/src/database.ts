import { randomUUID } from 'node:crypto';
import { availableParallelism, tmpdir } from 'node:os';
import { join } from 'node:path';
import type { DuckDBConnection, DuckDBInstance } from '@duckdb/node-api';

const MAX_THREADS = 8;
const MEGABYTES_PER_THREAD = 256;
const READ_AHEAD = '64MB';

export const sqlText = (text: string): string => `'${text.replaceAll("'", "''")}'`;

/** DuckDB reads every path as a glob. */
export const sqlPath = (path: string): string => sqlText(path.replace(/[*?[]/g, '[$&]'));

let shared: Promise<DuckDBInstance> | undefined;

async function createInstance(): Promise<DuckDBInstance> {
  const { DuckDBInstance } = await import('@duckdb/node-api');
  const threads = Math.min(MAX_THREADS, availableParallelism());
  return DuckDBInstance.create(':memory:', {
    autoinstall_known_extensions: 'false',
    autoload_known_extensions: 'false',
    enable_external_file_cache: 'false',
    threads: String(threads),
    memory_limit: `${Math.max(2, threads) * MEGABYTES_PER_THREAD}MB`,
    temp_directory: join(tmpdir(), `tranche-sort-${randomUUID()}`),
  });
}

/** Lends a connection on which times without a zone are in `timezone`. DuckDB is loaded on first use. */
export async function withConnection<Result>(
  timezone: string,
  use: (connection: DuckDBConnection) => Promise<Result>,
): Promise<Result> {
  const connection = await (await (shared ??= createInstance())).connect();
  try {
    await connection.run(`SET TimeZone = ${sqlText(timezone)}; SET max_streaming_buffer_size = '${READ_AHEAD}'`);
    return await use(connection);
  } finally {
    connection.closeSync();
  }
}
