import { appendFile, mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { toIso, type FillEvent, type Micros } from '@tranche/contracts';
import { storedFills } from '@tranche/jetstream';
import { stringify } from 'csv-stringify/sync';
import { explained, onServers } from '../store';
import type { ReportFlags } from './report';

const ROWS_PER_WRITE = 10_000;
const COLUMNS = ['time', 'venue', 'symbol', 'price', 'quantity'];

type Counts = Map<string, number>;

/** Lends a running system's fills as a file of trades, or as no file where there are none. */
export async function withLiveFills<Result>(
  { servers, archive }: ReportFlags,
  from: Micros,
  use: (files: readonly string[]) => Promise<Result>,
): Promise<Result> {
  const folder = await mkdtemp(join(tmpdir(), 'tranche-fills-'));
  const file = join(folder, 'fills.csv');
  const rows: object[] = [];
  let isWritten = false;
  async function write(): Promise<void> {
    await appendFile(file, stringify(rows.splice(0), { columns: COLUMNS, header: !isWritten, quoted_string: true }));
    isWritten = true;
  }
  /** Leaves out the fills that `undone` counts. Gives the count of those that a broker has busted or corrected. */
  async function copy(stored: AsyncIterable<FillEvent[]>, undone: Counts): Promise<Counts> {
    const found: Counts = new Map();
    isWritten = false;
    await rm(file, { force: true });
    for await (const fills of stored) {
      for (const fill of fills) {
        const key = `${fill.childId} ${fill.price} ${fill.quantity.replace('-', '')}`;
        if (fill.quantity.startsWith('-')) found.set(key, (found.get(key) ?? 0) + 1);
        else if (undone.get(key)) undone.set(key, undone.get(key)! - 1);
        else if (fill.time >= from) rows.push({ ...fill, time: toIso(fill.time) });
      }
      if (rows.length >= ROWS_PER_WRITE) await write();
    }
    if (rows.length > 0) await write();
    return found;
  }
  const copying = onServers(servers, async (connection, log) => {
    const undone = await copy(storedFills(connection, { archive, from }, log), new Map());
    if (undone.size > 0) await copy(storedFills(connection, { archive, from }, log), undone);
  });
  return explained('reading the fills', copying)
    .then(() => use(isWritten ? [file] : []))
    .finally(() => rm(folder, { recursive: true }));
}
