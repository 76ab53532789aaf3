import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Decimal, ZERO } from '@tranche/contracts';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { CHROMIUM, openOffline } from '../support/offline-page';
import { tranche } from '../support/processes';
import { scratchFolder } from '../support/scratch';

const HEADER = 'time,venue,symbol,price,quantity';

async function report(rows: string[], flags = '', header = HEADER) {
  const cwd = await scratchFolder();
  await writeFile(join(cwd, 't.csv'), [header, ...rows].join('\n'));
  return { cwd, ...(await tranche(`report t.csv ${flags}`.trim().split(' '), { cwd })) };
}

const asJson = async (rows: string[], flags = '') => JSON.parse((await report(rows, `--format json ${flags}`)).stdout);

test('the XML has every figure, in alphabetical order, and a trade on the hour in the bin that ends there', async () => {
  const rows = ['15:00:00Z,P,b,0.1,3', '15:00:00.000001Z,N,b,0.2,4', '14:10:00Z,P,b,0.3,2', '16:00:00Z,N,C,5,1'];
  const { stdout } = await report(
    rows.map((row) => `2026-03-02T${row}`),
    '--timezone America/New_York',
  );
  const at = (time: string) => `"2026-03-02T${time}-05:00"`;
  expect(stdout).toBe(`<?xml version="1.0" encoding="UTF-8"?>
<TradeReport>
  <Summary totalVolume="10" totalValue="6.7" busiestSym="b"/>
  <USym name="b" totalVolume="9" totalValue="1.7" mostActiveOn="P" mostActiveTime=${at('10:00:00')} largestTrade="4">
    <Price min="0.1" max="0.3" tFirst=${at('09:10:00')} tLast=${at('10:00:00.000001')}/>
    <Exchange name="N" volume="4" value="0.8"/>
    <Exchange name="P" volume="5" value="0.9"/>
    <TimeBin bin=${at('10:00:00')} volume="5" value="0.9" minPrice="0.1" maxPrice="0.3"/>
    <TimeBin bin=${at('11:00:00')} volume="4" value="0.8" minPrice="0.2" maxPrice="0.2"/>
  </USym>
  <USym name="C" totalVolume="1" totalValue="5" mostActiveOn="N" mostActiveTime=${at('11:00:00')} largestTrade="1">
    <Price min="5" max="5" tFirst=${at('11:00:00')} tLast=${at('11:00:00')}/>
    <Exchange name="N" volume="1" value="5"/>
    <TimeBin bin=${at('11:00:00')} volume="1" value="5" minPrice="5" maxPrice="5"/>
  </USym>
</TradeReport>
`);
});

test('a quote that is left open is refused, since it would hide the trades after it', async () => {
  const rows = ['fine', '"see below', 'fine'].map((note) => `2026-03-02T15:00:00Z,N,A,1,1,${note}`);
  const { code, stderr } = await report(rows, '', `${HEADER},note`);
  expect([code, stderr]).toEqual([2, expect.stringContaining('row 3 opens a quote')]);
});

test('sums are exact for any numbers of up to 15 digits', async () => {
  const digits = fc.integer({ min: 1, max: 15 }).chain((length) => fc.bigInt(1n, 10n ** BigInt(length) - 1n));
  const amount = fc
    .tuple(digits, fc.nat(15))
    .map(([whole, decimals]) => new Decimal(`${whole}e-${decimals}`).toFixed());
  const trades = fc.sample(fc.tuple(amount, amount), { seed: 6, numRuns: 5_000 });
  const { summary } = await asJson(trades.map((trade) => `2026-03-02T15:00:00Z,N,A,${trade}`));
  expect(summary.totalVolume).toBe(trades.reduce((sum, [, size]) => sum.plus(size), ZERO).toFixed());
  expect(summary.totalValue).toBe(
    trades.reduce((sum, [price, size]) => sum.plus(new Decimal(price).times(size)), ZERO).toFixed(),
  );
});

test.each([
  ['America/New_York', '', ['2026-11-01T01:00:00-04:00', '2026-11-01T01:00:00-05:00', '2026-11-01T02:00:00-05:00']],
  ['Asia/Kathmandu', '', ['2026-11-01T11:00:00+05:45', '2026-11-01T12:00:00+05:45', '2026-11-01T13:00:00+05:45']],
  ['America/Chicago', '--day 2026-10-31', ['2026-11-01T00:00:00-05:00']],
])('bins follow the hours of %s %s', async (zone, flags, bins) => {
  const rows = ['04:30', '05:30', '06:30'].map((time) => `2026-11-01T${time}:00Z,N,A,1,1`);
  expect((await asJson(rows, `--timezone ${zone} ${flags}`)).symbols[0].timeBins.map(({ bin }) => bin)).toEqual(bins);
});

test('a file with a title, semicolons, decimal commas and empty rows gives the same report', async () => {
  const clean = await report(['2026-03-02T15:00:00Z,N,A,1234.5,2', '2026-03-02T15:01:00Z,N,A,1.25,2']);
  const rows = [
    '2026-03-02 15:00:00;N;A;1.234,5;2',
    ';;;;',
    '2026-03-02 15:01:00;N; A ;1,25;2',
    '2026-03-02 15:02:00;N;A;0;2',
  ];
  const saved = await report(rows, '', 'Trades\nTime;Venue;Symbol;Price;Quantity');
  expect(saved.stdout).toBe(clean.stdout);
  expect(saved.stderr).toContain('1 trades with a price or size of zero');
});

test.each([
  ['2026-03-02T15:00:01Z,N,A,ten,1', 'row 3: "price" is "ten"'],
  ['2026-03-02T15:00:01Z,N,A,1,-1', 'row 3: "quantity" is "-1"'],
  ['2026-03-02T15:00:01Z,N,A,,1', 'row 3: "price" is ""'],
  ['2026-03-02T15:00:01Z,N,,1,1', 'names no symbol'],
  ['soon,N,A,1,1', 'is "soon"'],
  ['2026-03-02T15:00:01Z,N,A', 'row 3 has 3 cells'],
])('the row %s is refused', async (row, message) => {
  expect(await report(['2026-03-02T15:00:00Z,N,A,1,1', row])).toMatchObject({
    code: 2,
    stdout: '',
    stderr: expect.stringContaining(message),
  });
});

test("a backtest's fills are a file of trades", async () => {
  const out = await scratchFolder();
  await tranche(['backtest', 'examples/demo/scenario.yaml', '--out', out]);
  const fills = (await readFile(join(out, 'fills.csv'), 'utf8')).trim().split('\n').slice(1);
  const { summary } = JSON.parse((await tranche(['report', join(out, 'fills.csv'), '--format', 'json'])).stdout);
  expect(summary.totalVolume).toBe(fills.reduce((sum, row) => sum.plus(row.split(',')[7]!), ZERO).toFixed());
  expect(fills.length).toBeGreaterThan(10);
});

test.skipIf(!CHROMIUM)('names stay text in XML and in the page, which draws its charts offline', async () => {
  const name = `=</script><img src=x>&amp;'"`;
  const rows = ['15:00', '16:00'].map((time) => `2026-03-02T${time}:00Z,true,"${name.replaceAll('"', '""')}",10,5`);
  const { cwd, stdout } = await report([...rows, '2026-03-02T15:00:00Z,N,Z\x07Z,1,1'], '--format html');
  await writeFile(join(cwd, 'report.html'), stdout);
  const { page, faults } = await openOffline(join(cwd, 'report.html'));
  await page.locator('canvas').waitFor();
  expect(await page.locator('h2').textContent()).toBe(name);
  expect([await page.locator('img').count(), await page.locator('.bars').count(), faults]).toEqual([0, 4, []]);

  const xml = (await tranche(['report', 't.csv'], { cwd })).stdout;
  const names = await page.evaluate(
    (text) =>
      [...new DOMParser().parseFromString(text, 'text/xml').querySelectorAll('[name]')].map((it) =>
        it.getAttribute('name'),
      ),
    xml,
  );
  expect(names).toEqual([name, 'true', 'Z\\u0007Z', 'N']);
});
