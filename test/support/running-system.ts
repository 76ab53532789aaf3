import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { ANY_PORTS, startService } from './processes';

export const MARKET = { venue: 'sim', symbol: 'ABC' };
export const DOTTED_MARKET = { venue: 'sim', symbol: 'BRK.B' };

/** Writes a scenario whose two instruments stand at 10.00 / 10.02 for an hour, with a book each second. */
export async function writeFlatMarket(directory: string): Promise<string> {
  const start = Date.parse('2026-03-02T15:00:00Z');
  const rows = Array.from({ length: 3_600 }, (_, second) => new Date(start + 1_000 * second).toISOString()).flatMap(
    (time) => [MARKET, DOTTED_MARKET].map(({ symbol }) => `${time},sim,${symbol},10.00,1000000,10.02,1000000`),
  );
  await writeFile(
    join(directory, 'books.csv'),
    `time,venue,symbol,bidPrice1,bidQty1,askPrice1,askQty1\n${rows.join('\n')}`,
  );
  const instruments = [MARKET, DOTTED_MARKET].map((market) => ({ ...market, tickSize: '0.01', lotSize: '1' }));
  const path = join(directory, 'scenario.json');
  await writeFile(path, JSON.stringify({ instruments, data: [{ path: 'books.csv' }] }));
  return path;
}

/** `tranche up` on that market, in a folder of its own. */
export async function startSystem() {
  const directory = await mkdtemp(join(tmpdir(), 'tranche-system-'));
  const scenario = await writeFlatMarket(directory);
  const store = join(directory, 'store');
  const service = await startService(['up', scenario, '--store', store, ...ANY_PORTS]);
  return {
    directory,
    scenario,
    service,
    url: service.natsUrl,
    stop: () => service.stop().then(() => rm(directory, { recursive: true })),
  };
}

export type System = Awaited<ReturnType<typeof startSystem>>;

const buy = { ...MARKET, side: 'buy', quantity: '100', durationSeconds: 1_800, algo: { type: 'direct' } } as const;

/** Fills at once. */
export const taking = (id: string, fields = {}) => ({ ...buy, id, ...fields });

/** Rests on the bid and never fills. */
export const resting = (id: string, fields = {}) => ({ ...buy, id, peg: 'bid' as const, ...fields });
