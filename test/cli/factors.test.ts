import { cp, readFile, writeFile } from 'node:fs/promises';
import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { sqlText, withConnection } from '@tranche/datafiles';
import { parse } from 'csv-parse/sync';
import { describe, expect, it } from 'vitest';
import { tranche } from '../support/processes';
import { scratchFolder } from '../support/scratch';

const EXAMPLE = resolve('examples/signals');
const table = (text: string) => parse(text, { columns: true }) as Record<string, string>[];

const BOOKS = `time,venue,symbol,bidPrice1,bidQty1,askPrice1,askQty1
2026-03-02T10:02:10Z,x,=A,10.9,5,11.1,5
2026-03-02T10:00:10Z,x,=A,9.9,5,10.1,5

2026-03-02T10:01:10Z,x,B,0.00000001,1e12,0.00000003,1e12
`;
const TRADES = `time,symbol,price,quantity,side
2026-03-02T10:00:30Z,=a,10,0.30000000000000004,buy
2026-03-02T10:00:20Z,=a,10,700,sell
`;

async function withFiles(files: Record<string, string> = {}) {
  const cwd = await scratchFolder();
  for (const [name, text] of Object.entries({ 'books.csv': BOOKS, 'trades.csv': TRADES, ...files }))
    await writeFile(join(cwd, name), text);
  const run = (...flags: string[]) =>
    tranche(['factors', '--snapshots', 'books.csv', '--trades', 'trades.csv', ...flags], { cwd });
  return { cwd, run };
}

describe('tranche factors', () => {
  it('sorts its files, finds their instruments, adds labels and warns of idle columns', async () => {
    const { run } = await withFiles();
    const { stdout, stderr } = await run('--labels', '2', '--big-trade-quantity', '500');
    const columns = ['time', 'venue', 'symbol', 'close', 'buyAmount', 'sellBigAmount', 'forwardReturn2m'];
    expect(table(stdout).map((row) => columns.map((column) => row[column]).join())).toEqual([
      `2026-03-02T10:01:00Z,x,'=A,10,3,7000,${11 / 10 - 1}`,
      "2026-03-02T10:02:00Z,x,'=A,10,0,0,",
      `2026-03-02T10:02:00Z,x,B,${(1e-8 + 3e-8) / 2},0,0,`,
      "2026-03-02T10:03:00Z,x,'=A,11,0,0,",
      `2026-03-02T10:03:00Z,x,B,${(1e-8 + 3e-8) / 2},0,0,`,
    ]);
    expect(stderr).toMatch(/null throughout: bigOrderTrend, bigFlowResponse\n.*constant throughout: .*buyBigAmount/);
    expect(stderr).toMatch(/Wrote 5 rows: reading and sorting \d+ ms/);
  });

  it('gives trades to their own symbols when the files name them in another order', async () => {
    const trades = 'time,symbol,price,quantity\n2026-03-02T10:01:20Z,B,1,2\n2026-03-02T10:01:30Z,=A,1,3\n';
    const { run } = await withFiles({ 'trades.csv': trades });
    const traded = table((await run()).stdout).filter(({ volume }) => volume !== '0');
    expect(traded.map(({ symbol, volume }) => `${symbol} ${volume}`)).toEqual(["'=A 3", 'B 2']);
  });

  it('warns of trades whose symbol no snapshot has', async () => {
    const { run } = await withFiles({ 'trades.csv': TRADES.replaceAll('=a', 'A.SH') });
    expect((await run()).stderr).toContain('trades and no snapshots for A.SH\n');
  });

  it('takes a Parquet path as it is spelled, and not as a glob', async () => {
    const { cwd, run } = await withFiles({ 'f[1].parquet': 'PAR1' });
    for (const out of ['f1.parquet', 'g[1].parquet', 'g[1].parquet'])
      expect(await run('--out', out)).toMatchObject({ code: 0 });
    expect(await run('--out', 'f[1].parquet')).toMatchObject({ code: 2 });
    expect(await readFile(join(cwd, 'f[1].parquet'), 'utf8')).toBe('PAR1');
  });

  it('writes Parquet, replaces its own result and no other file', async () => {
    const { cwd, run } = await withFiles({ 'mine.parquet': 'PAR1' });
    for (let time = 0; time < 2; time++) expect(await run('--out', 'out/f.parquet')).toMatchObject({ code: 0 });
    const query = `SELECT epoch(time)::INT, symbol, close, return1m FROM ${sqlText(join(cwd, 'out/f.parquet'))} LIMIT 1`;
    const rows = await withConnection('UTC', async (connection) => (await connection.runAndReadAll(query)).getRows());
    expect(rows).toEqual([[Date.parse('2026-03-02T10:01:00Z') / 1_000, '=A', 10, null]]);
    for (const out of ['books.csv', 'mine.parquet'])
      expect(await run('--out', out)).toMatchObject({
        code: 2,
        stderr: expect.stringContaining('not an earlier result'),
      });
    expect(await readFile(join(cwd, 'books.csv'), 'utf8')).toBe(BOOKS);
  });

  it("warns of a user's factor that throws, and keeps the other columns", async () => {
    const { run } = await withFiles({
      'own.mjs':
        "export default { stage: 'derived', columns: ['odd'], close: ({ bar }) => (bar.close > 1 ? 1 : bar.no.such) };",
    });
    const { code, stdout, stderr } = await run('--factors', 'own.mjs');
    expect([code, table(stdout).map(({ odd }) => odd)]).toEqual([0, ['1', '1', '', '1', '']]);
    expect(stderr).toMatch(/warning: The factor odd threw for B on x .* null in 2 rows/);
  });

  it.each([
    [{ 'trades.csv': TRADES.replace('700', '-7') }, [], 'is negative'],
    [{}, ['--calendar', 'us-equity'], "within the calendar's hours"],
    [{}, ['--calendar', 'moon'], '--calendar'],
    [{ 'own.mjs': 'export const factor = 1;' }, ['--factors', 'own.mjs'], 'own.mjs: its default export'],
  ])('refuses bad input, and writes nothing (%#)', async (files, flags, cause) => {
    const { cwd, run } = await withFiles(files);
    expect(await run(...flags, '--out', 'f.csv')).toMatchObject({ code: 2, stderr: expect.stringContaining(cause) });
    expect(existsSync(join(cwd, 'f.csv'))).toBe(false);
  });
});

describe('a strategy in a backtest', () => {
  it('trades on the factors that the same files give without a scenario', async () => {
    const out = await scratchFolder();
    const files = ['--snapshots', 'data/books.csv.gz', '--trades', 'data/trades.csv.gz', '--factors', 'own-factors.js'];
    const [{ stdout }] = await Promise.all([
      tranche(['factors', ...files, '--big-trade-quantity', '1000'], { cwd: EXAMPLE }),
      tranche(['backtest', 'scenario.yaml', '--out', out], { cwd: EXAMPLE }),
    ]);
    const read = (name: string) => readFile(join(out, name), 'utf8');
    expect(await read('factors.csv')).toBe(stdout);
    const traded = table(await read('signals.csv')).filter(({ status }) => status !== 'Capped');
    expect(new Set(table(await read('fills.csv')).map(({ parentId }) => parentId))).toEqual(
      new Set(traded.map(({ orderId }) => orderId)),
    );
    expect(traded.length).toBeGreaterThan(10);
  });

  it.each([
    [{}, 'there is no factor touchImbalance, stretch5m'],
    [{ models: [{ path: 'none.txt' }] }, 'cannot read none.txt'],
    [{ models: [{ path: 'network.onnx', features: ['close'] }] }, 'it takes 3 features, and is given 1: close'],
    [{ order: { quantity: 1, side: 'buy' } }, 'order.side: each signal sets this itself'],
    [{ order: { quantity: 1, algo: { type: 'twap', slice: 2 } } }, 'order.algo.slice: is not a known field'],
    [{ instruments: [{ venue: 'x', symbol: 'C' }] }, 'C on x is not among the instruments'],
  ])('is refused at start-up where it does not fit (%#)', async (change, cause) => {
    const strategy = {
      name: 's',
      models: [{ path: join(EXAMPLE, 'model.txt') }],
      buyAbove: 0,
      order: { quantity: 1 },
      maxPosition: 1,
    };
    const instruments = [{ venue: 'x', symbol: 'B', tickSize: 1, lotSize: 1 }];
    const { cwd } = await withFiles({
      's.json': JSON.stringify({ instruments, strategies: [{ ...strategy, ...change }] }),
    });
    await cp('libs/signals/fixtures/network.onnx', join(cwd, 'network.onnx'));
    expect(await tranche(['backtest', 's.json'], { cwd })).toMatchObject({
      code: 2,
      stderr: expect.stringContaining(cause),
    });
  });
});
