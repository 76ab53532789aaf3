import { existsSync, statSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { InputError } from '@tranche/contracts';
import { sqlPath, withConnection } from '@tranche/datafiles';
import { OutputFolder, type OutputFile } from '../output-folder';
import { toStdout } from '../stdout';
import type { FactorTable } from './factor-table';

export const factorsFile = (
  name: string,
  mark = /^time,venue,symbol,open,high,low,minuteHigh,/,
): OutputFile<{ factors: FactorTable }> => ({
  name,
  mark,
  content: ({ factors }) => factors.read(),
});

export interface FactorDestination {
  readonly format: 'csv' | 'parquet';
  write(factors: FactorTable): Promise<void>;
}

/** A Parquet file names its columns at its end, where no mark at its start can tell it from a user's data. */
function holdsFactors(path: string): Promise<boolean> {
  const query = `FROM parquet_schema(${sqlPath(path)}) WHERE name = 'bigFlowResponse'`;
  return withConnection('UTC', async (connection) => (await connection.runAndReadAll(query)).currentRowCount > 0).catch(
    () => false,
  );
}

/** Where `--out` points, or stdout. It refuses now, before a long run, to replace what is not an earlier result. */
export async function factorDestination(out: string | undefined): Promise<FactorDestination> {
  if (out === undefined) return { format: 'csv', write: (factors) => toStdout(factors.read()) };
  if (/\.(gz|zip|xlsx?|jsonl?)$/i.test(out) || (existsSync(out) && statSync(out).isDirectory()))
    throw new InputError(`--out ${out}: name a .csv or a .parquet file`);
  const format = /\.parquet$/i.test(out) ? 'parquet' : 'csv';
  const isEarlierParquet = format === 'parquet' && existsSync(out) && (await holdsFactors(out));
  const folder = await OutputFolder.claim(dirname(out), [
    factorsFile(basename(out), isEarlierParquet ? /^PAR1/ : undefined),
  ]);
  return { format, write: (factors) => folder.write({ factors }) };
}
