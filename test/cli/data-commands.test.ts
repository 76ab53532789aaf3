import { readdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { loadScenario, openMarketData } from '@tranche/datafiles';
import { tranche } from '../support/processes';
import { scratchFolder } from '../support/scratch';

describe('tranche generate', () => {
  it('writes the same bytes for the same seed', async () => {
    const cwd = await scratchFolder();
    const books = async (out, seed) => {
      await tranche(['generate', '--out', out, '--seed', seed, '--snapshots', '50'], { cwd });
      return readFile(join(cwd, out, 'books.csv'), 'utf8');
    };
    const first = await books('a', '5');
    expect(await books('b', '5')).toBe(first);
    expect(await books('c', '6')).not.toBe(first);
  });

  it('writes a scenario that opens on its Parquet files', async () => {
    const cwd = await scratchFolder();
    const flags = [
      '--format',
      'parquet',
      '--symbols',
      '2',
      '--perpetual',
      '--snapshots',
      '11',
      '--interval-ms',
      '1000',
    ];
    expect((await tranche(['generate', '--out', '.', ...flags], { cwd })).code).toBe(0);
    expect((await readdir(cwd)).sort()).toEqual(['books.parquet', 'scenario.json', 'trades.parquet']);
    const { setup, data: sources } = await loadScenario(join(cwd, 'scenario.json'));
    const data = await openMarketData(sources, setup.instruments);
    await data.close();
    expect(setup.instruments.map(({ symbol }) => symbol)).toEqual(['S0001', 'S0002', 'S0001-PERP', 'S0002-PERP']);
    expect(data.endsAt).toEqual(Array(4).fill(Date.parse('2026-03-02T14:30:10Z') * 1000));
  });

  it("leaves a user's file alone", async () => {
    const cwd = await scratchFolder();
    await writeFile(join(cwd, 'scenario.json'), 'mine');
    const refused = await tranche(['generate', '--out', '.'], { cwd });
    expect(refused).toMatchObject({ code: 2, stdout: '', stderr: expect.stringContaining('--force') });
    expect(await readdir(cwd)).toEqual(['scenario.json']);
    expect(await readFile(join(cwd, 'scenario.json'), 'utf8')).toBe('mine');
  });
});

describe('tranche profile', () => {
  const TRADES =
    'When;Who;Px;Shares\n02.03.2026 14:30:05;A;1,5;2\n03.03.2026 14:30:55;A;1,5;3\n03.03.2026 14:31:00;B;1,5;7\n04.03.2026 15:00:00;A;1,5;9\n';
  const profile = async (...flags) => {
    const cwd = await scratchFolder();
    await writeFile(join(cwd, 'trades.csv'), TRADES);
    return tranche(['profile', 'trades.csv', '--columns', 'time=When,symbol=2,price=Px,quantity=Shares', ...flags], {
      cwd,
    });
  };

  it("sums one symbol's earlier days by minute in the calendar's zone", async () => {
    expect(
      await profile('--symbol', 'A', '--timezone', 'UTC', '--calendar', 'us-equity', '--before', '2026-03-04'),
    ).toEqual({
      code: 0,
      stdout: 'minute,weight\n09:30,5\n',
      stderr:
        'Skipped 1 rows of other instruments.\nSkipped 1 rows from 2026-03-04 on.\nMinutes are in America/New_York.\n',
    });
  });

  it.each([
    [[], 'rows of both A and B; set "symbol"'],
    [['--symbol', 'C'], 'found A, B'],
    [['--timezone', 'Mars'], '--timezone: must be an IANA time zone'],
    [['--symbol', 'A', '--out', 'trades.csv'], 'trades.csv exists'],
  ])('refuses %j with the cause', async (flags, cause) => {
    expect(await profile(...flags)).toMatchObject({ code: 2, stdout: '', stderr: expect.stringContaining(cause) });
  });
});
