import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';

export const QUIET_INSTRUMENT = { venue: 'sim', symbol: 'ABC' };
export const QUIET_START = '2026-03-02T10:00:00.000Z';

/** Writes a scenario with no commands, whose one deep book is repeated each second. Gives its path. */
export async function writeQuietMarket(directory: string, durationSeconds = 7_200, settings = {}): Promise<string> {
  const rows = Array.from({ length: durationSeconds }, (_, second) => {
    const size = second % 2 === 0 ? 1e9 : 2e9;
    return `${new Date(Date.parse(QUIET_START) + second * 1_000).toISOString()},sim,ABC,100.00,${size},100.02,${size}`;
  });
  await writeFile(
    join(directory, 'books.csv'),
    ['time,venue,symbol,bidPrice1,bidQty1,askPrice1,askQty1', ...rows].join('\n'),
  );
  const instruments = [{ ...QUIET_INSTRUMENT, tickSize: '0.01', lotSize: '1' }];
  const path = join(directory, 'scenario.json');
  await writeFile(path, JSON.stringify({ instruments, data: [{ path: 'books.csv' }], ...settings }));
  return path;
}
