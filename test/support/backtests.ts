import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { parse } from 'csv-parse/sync';
import { expect } from 'vitest';
import { tranche } from './processes';
import { scratchFolder } from './scratch';

export const ABC = { venue: 'sim', symbol: 'ABC' };
export const START = Date.parse('2026-03-02T14:30:00Z');

export const timeAt = (second: number): string => new Date(START + 1000 * second).toISOString();

export const readCsv = async (path: string): Promise<Record<string, string>[]> =>
  parse(await readFile(path), { columns: true });

export const readJsonLines = async (path: string) =>
  (await readFile(path, 'utf8'))
    .split('\n')
    .slice(0, -1)
    .map((line) => JSON.parse(line));

/** A book each second, 0.02 wide around `midAt`, and a scenario on it. */
export async function writeScenario(
  scenario: object,
  { seconds = 60, midAt = (_second: number) => 100, symbol = 'ABC' } = {},
) {
  const folder = await scratchFolder();
  const books = Array.from({ length: seconds + 1 }, (_, second) => {
    const [bid, ask] = [-0.01, 0.01].map((half) => (midAt(second) + half).toFixed(2));
    return `${timeAt(second)},sim,"${symbol.replaceAll('"', '""')}",${bid},1000,${ask},1000\n`;
  });
  await writeFile(
    join(folder, 'books.csv'),
    `time,venue,symbol,bidPrice1,bidQty1,askPrice1,askQty1\n${books.join('')}`,
  );
  const instruments = [{ ...ABC, symbol, tickSize: '0.01', lotSize: '1' }];
  const path = join(folder, 'scenario.json');
  await writeFile(path, JSON.stringify({ instruments, data: [{ path: 'books.csv' }], ...scenario }));
  return { folder, path, out: join(folder, 'out') };
}

export function submit(id: string, terms: object = {}) {
  const algo = { type: 'twap', slices: 4 };
  return { submit: { id, ...ABC, side: 'buy', quantity: '100', durationSeconds: 40, algo, ...terms } };
}

/** Runs the built CLI, which must succeed, and reads what it wrote. */
export async function backtest(path: string, out: string) {
  const run = await tranche(['backtest', path, '--out', out]);
  expect(run.code, run.stderr).toBe(0);
  const [children, fills, positions] = await Promise.all(
    ['children', 'fills', 'positions'].map((name) => readCsv(join(out, `${name}.csv`))),
  );
  const orders = JSON.parse(await readFile(join(out, 'orders.json'), 'utf8'));
  const replies = await readJsonLines(join(out, 'replies.jsonl'));
  return { ...run, orders, replies, children: children!, fills: fills!, positions: positions! };
}
