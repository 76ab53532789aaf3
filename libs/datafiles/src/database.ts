import { randomUUID } from 'node:crypto';
import { rmSync } from 'node:fs';
import { availableParallelism, tmpdir } from 'node:os';
import { join } from 'node:path';
import type { DuckDBConnection, DuckDBInstance } from '@duckdb/node-api';

const MAX_THREADS = 8;
const MEGABYTES_PER_THREAD = 256;

/**
 * DuckDB streams rows in file order from one thread however many it has, and a caller that waits for another thread
 * spins. So such a stream is `serial`: the caller's thread does the work, and the other cores stay free.
 */
export type Threading = 'serial' | 'parallel';

export const sqlText = (text: string): string => `'${text.replaceAll("'", "''")}'`;

/** DuckDB reads every path as a glob. */
export const sqlPath = (path: string): string => sqlText(path.replace(/[*?[]/g, '[$&]'));

const instances: Partial<Record<Threading, Promise<DuckDBInstance>>> = {};

async function createInstance(threading: Threading): Promise<DuckDBInstance> {
  const { DuckDBInstance } = await import('./duckdb');
  const threads = threading === 'serial' ? 1 : Math.min(MAX_THREADS, availableParallelism());
  const spillFolder = join(tmpdir(), `tranche-sort-${randomUUID()}`);
  // DuckDB removes it only if the process runs out, and a broken row in a sorted file ends the process at once.
  process.once('exit', () => rmSync(spillFolder, { recursive: true, force: true }));
  return DuckDBInstance.create(':memory:', {
    autoinstall_known_extensions: 'false',
    autoload_known_extensions: 'false',
    enable_external_file_cache: 'false',
    // It turns a long IN list into a join, which holds short chunks back and so gives a file's rows out of order.
    disabled_optimizers: 'in_clause',
    threads: String(threads),
    // These hide the latency of remote files, and on local ones only take memory.
    async_threads: '0',
    read_ahead_depth: '0',
    // A sort spills to disk at this. Streams hold little and cannot spill, but several may run at once.
    memory_limit: `${(threading === 'serial' ? MAX_THREADS : Math.max(2, threads)) * MEGABYTES_PER_THREAD}MB`,
    temp_directory: spillFolder,
  });
}

/** Lends a connection on which times without a zone are in `timezone`. DuckDB is loaded on first use. */
export async function withConnection<Result>(
  timezone: string,
  use: (connection: DuckDBConnection) => Promise<Result>,
  threading: Threading = 'parallel',
): Promise<Result> {
  const connection = await (await (instances[threading] ??= createInstance(threading))).connect();
  try {
    await connection.run(`SET TimeZone = ${sqlText(timezone)}`);
    return await use(connection);
  } finally {
    connection.closeSync();
  }
}
