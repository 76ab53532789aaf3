import { mkdtemp, readdir, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { MINUTE } from '@tranche/contracts';
import { expect, it, onTestFinished, vi } from 'vitest';
import { FactorTable } from './factor-table';

it.each([
  ['csv', '\n1970-01-14T21:20:00Z,x,A,20000\n'],
  ['parquet', 'PAR1'],
] as const)('keeps %s rows in no file that a run which is cut short would leave behind', async (format, ending) => {
  const folder = await mkdtemp(join(tmpdir(), 'tranche-test-'));
  vi.stubEnv('TMPDIR', folder);
  const table = new FactorTable({ columns: ['close'], instruments: [{ venue: 'x', symbol: 'A' }], format });
  onTestFinished(async () => {
    table.close();
    vi.unstubAllEnvs();
    await rm(folder, { recursive: true });
  });
  for (let minute = 1; minute <= 20_000; minute++)
    table.add({ instrument: 0, time: minute * MINUTE, values: Float64Array.of(minute) });
  expect(await readdir(folder)).toEqual([]);
  expect((await buffer(table.read())).subarray(-ending.length).toString()).toBe(ending);
  expect(await readdir(folder)).toEqual([]);
});
