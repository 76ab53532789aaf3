import { DuckDBInstance, type DuckDBConnection } from '@duckdb/node-api';
import { sqlText } from '@tranche/datafiles';
import { medianSecondsOf } from '../measurement';

/** DuckDB as it comes, without the limits and settings that the product gives its own. */
export async function withDuckDb<Result>(use: (connection: DuckDBConnection) => Promise<Result>): Promise<Result> {
  const instance = await DuckDBInstance.create();
  const connection = await instance.connect();
  try {
    await connection.run("SET TimeZone = 'UTC'");
    return await use(connection);
  } finally {
    connection.closeSync();
    instance.closeSync();
  }
}

/** A file as a table. A CSV file's dialect and types are found now, so that no timed query spends time on that. */
export async function tableIn(connection: DuckDBConnection, path: string): Promise<string> {
  if (path.endsWith('.parquet')) return sqlText(path);
  const found = await connection.runAndReadAll(`SELECT Prompt FROM sniff_csv(${sqlText(path)})`);
  return String(found.getRows()[0]![0]).replace(/^FROM |;$/g, '');
}

/** The time to decode every cell of the files, on every core and in any order. */
export function scanSeconds(paths: readonly string[]): Promise<number> {
  return withDuckDb(async (connection) => {
    const tables: string[] = [];
    for (const path of paths) tables.push(await tableIn(connection, path));
    return medianSecondsOf(async () => {
      for (const table of tables) await connection.run(`SELECT bit_xor(hash(COLUMNS(*))) FROM ${table}`);
    });
  });
}
