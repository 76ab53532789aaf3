import fc from 'fast-check';
import { afterAll, expect, it } from 'vitest';
import { toIso } from '@tranche/contracts';
import { openMarketData } from './market-data';
import { syntheticMarket } from './synthetic';
import { readEvents, TestFiles } from '../../../test/support/data-files';
import { writeSyntheticFiles } from './write-synthetic';

const files = new TestFiles();
afterAll(() => files.remove());

const START = Date.UTC(2026, 2, 2) * 1000;
const bytesOf = (tapes) => Buffer.concat(tapes.map((tape) => Buffer.from(tape.slice().buffer)));

it('merges files by time, then trades before books, then in source and row order', async () => {
  const file = fc.record({ isBooks: fc.boolean(), times: fc.array(fc.nat(4), { minLength: 1, maxLength: 8 }) });
  const property = fc.asyncProperty(fc.array(file, { minLength: 1, maxLength: 4 }), async (written) => {
    let size = 0;
    const all = [];
    const paths = written.map(({ isBooks, times }) => {
      const rows = times.map((offset) => {
        const time = toIso(START + offset);
        all.push({ offset, isBooks, line: `${time} ABC ${isBooks ? `1x${++size} |` : `trade 1x${++size}`}` });
        return `${time},1,${size}${isBooks ? ',,' : ''}`;
      });
      return files.write(
        [isBooks ? 'time,bidPrice1,bidQty1,askPrice1,askQty1' : 'time,price,quantity', ...rows].join('\n'),
      );
    });
    all.sort((one, other) => one.offset - other.offset || one.isBooks - other.isBooks);
    expect((await readEvents(paths)).lines).toEqual(all.map(({ line }) => line));
  });
  await fc.assert(property, { seed: 7, numRuns: 15 });
});

it.each(['csv', 'csv.gz', 'parquet'] as const)(
  'reads synthetic %s back bit for bit, in tapes of at most 1 MiB',
  async (format) => {
    const market = syntheticMarket({ snapshots: 2500, symbols: ['A', 'B'], perpetual: true });
    const paths = await writeSyntheticFiles(market, files.directory, format);
    const data = await openMarketData([{ path: paths.books }, { path: paths.trades }], market.instruments);
    for (let pass = 0; pass < 2; pass++) {
      const tapes = [];
      for await (const tape of data.tapes()) tapes.push(tape);
      expect(Math.max(...tapes.map((tape) => tape.byteLength))).toBeLessThanOrEqual(2 ** 20);
      expect(bytesOf(tapes).equals(bytesOf([...market.tapes()]))).toBe(true);
    }
    expect(data).toMatchObject({ firstBookTime: market.firstTime, lastTime: market.lastTime });
    await data.close();
  },
);

it('gives other synthetic data for another seed only', () => {
  const of = (seed) => bytesOf([...syntheticMarket({ snapshots: 20, seed }).tapes()]);
  expect([of(1).equals(of(1)), of(1).equals(of(2))]).toEqual([true, false]);
});

it('follows a glob, and counts events, ends and the rows of other instruments', async () => {
  files.write(
    'time,symbol,price,quantity\n10:00:00,ABC,1,1\n10:00:00,ABC,1,1\n11:00:00,OTHER,x,1',
    'days/2026-03-02.csv',
  );
  files.write('time,symbol,price,quantity\n10:00:00,1,1,1', 'days/2026-03-03.csv');
  const { data } = await readEvents([files.path('days/*.csv')], [{}, { symbol: '000001' }, { symbol: 'QUIET' }]);
  const [first, last] = ['02', '03'].map((day) => Date.parse(`2026-03-${day}T10:00Z`) * 1000);
  expect(data).toMatchObject({
    eventCount: 3,
    firstTime: first,
    firstBookTime: null,
    lastTime: last,
    endsAt: [first, last, null],
  });
  expect(data.skipped).toEqual({ 'rows of other instruments': 1 });
});

it('refuses a file that two sources would both read', async () => {
  const path = files.write('time,price,quantity\n2026-03-02T10:00:00Z,1,1', 'twice/a.csv');
  await expect(readEvents([path, files.path('twice/*.csv')])).rejects.toThrow('a.csv is listed twice');
});

it('never guesses between two instruments, nor pours two venues into one', async () => {
  const bare = files.write('time,symbol,price,quantity\n2026-03-02T10:00:00Z,ABC,1,1');
  await expect(readEvents([bare], [{}, { venue: 'other' }])).rejects.toThrow(
    'could be ABC on sim or ABC on other; set "venue"',
  );
  const both = files.write(
    'time,venue,symbol,price,quantity\n2026-03-02T10:00:00Z,a,ABC,1,1\n2026-03-02T10:00:00Z,b,ABC,1,1',
  );
  await expect(readEvents([{ path: both, venue: 'sim' }])).rejects.toThrow('ABC on both a and b');
  const local = files.write('time,symbol,price,quantity\n2026-03-02 10:00,ABC,1,1\n2026-03-02 10:00,US,1,1');
  await expect(readEvents([local], [{}, { symbol: 'US', calendar: 'us-equity' }])).rejects.toThrow('set "timezone"');
});

it('names the venue of skipped rows whose symbol is listed', async () => {
  const rows = ['sim,ABC', 'sin,ABC', 'sin,ABC', 'sin,OTHER'].map((names) => `2026-03-02T10:00:00Z,${names},1,1`);
  const { data } = await readEvents([files.write(['time,venue,symbol,price,quantity', ...rows].join('\n'))]);
  expect(data.skipped).toEqual({
    'rows of a listed symbol on another venue, "sin"': 2,
    'rows of other instruments': 1,
  });
});
