import { copyFile, readFile, writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { globSync } from 'tinyglobby';
import { expect, it } from 'vitest';
import { builtInAlgorithms } from '@tranche/orders';
import { backtest, START } from '../support/backtests';
import { tranche } from '../support/processes';
import { scratchFolder } from '../support/scratch';

const TEMPLATE = 'examples/tardis/scenario.yaml';
const DEMO = 'examples/demo/scenario.yaml';
const ALGORITHMS = [...builtInAlgorithms.keys()].sort();

async function runs(path) {
  const result = await backtest(path, await scratchFolder());
  expect(result.replies.filter(({ ok }) => !ok)).toEqual([]);
  expect(result.orders.length).toBeGreaterThan(0);
  for (const { id, filledQuantity } of result.orders) expect(Number(filledQuantity), id).toBeGreaterThan(0);
  expect(result.stdout).not.toMatch(/ran out|Alerts/);
  return result;
}

it.each(ALGORITHMS)('the example of %s fills its order', async (type) => {
  const { orders } = await runs(`examples/algorithms/${type}.yaml`);
  expect(orders).toMatchObject([{ algo: { type }, state: 'Placed' }]);
});

it.each(globSync('examples/**/*.yaml', { ignore: [TEMPLATE, DEMO, 'examples/algorithms'] }))('%s runs', runs);

it('the demo trades at once, with every algorithm, for more than 20 minutes', async () => {
  const { orders, fills } = await runs(DEMO);
  expect([...new Set(orders.map(({ algo }) => algo.type))].sort()).toEqual(ALGORITHMS);
  expect(Date.parse(fills[0].time) - START).toBeLessThan(1_000);
  expect(Date.parse(fills.at(-1).time) - START).toBeGreaterThan(20 * 60_000);
});

it('the Tardis template runs once files with Tardis names lie beside it', async () => {
  const folder = await scratchFolder();
  const file = (name, header, cells) => {
    const rows = Array.from({ length: 300 }, (_, second) => `binance,ETHUSDT,0,${START * 1e3 + second * 1e6},${cells}`);
    const text = [`exchange,symbol,timestamp,local_timestamp,${header}`, ...rows].join('\n');
    return writeFile(join(folder, `binance_${name}_2026-03-02_ETHUSDT.csv.gz`), gzipSync(text));
  };
  await file('book_snapshot_25', 'asks[0].price,asks[0].amount,bids[0].price,bids[0].amount', '2000.01,90,2000,90');
  await file('trades', 'id,side,price,amount', '1,buy,2000.01,3');
  await copyFile(TEMPLATE, join(folder, 'scenario.yaml'));
  expect((await runs(join(folder, 'scenario.yaml'))).orders).toMatchObject([{ state: 'Placed' }]);
});

it("the examples' data is what the command in their README writes", async () => {
  const folder = await scratchFolder();
  const [, flags] = /tranche generate --out DIR (.*)/.exec(await readFile('examples/README.md', 'utf8'));
  await tranche(['generate', '--out', folder, ...flags.split(' ')]);
  for (const name of ['books.csv.gz', 'trades.csv.gz']) {
    const [made, kept] = await Promise.all([folder, 'examples/data'].map((at) => readFile(resolve(at, name))));
    expect(gunzipSync(made).equals(gunzipSync(kept)), name).toBe(true);
  }
});
