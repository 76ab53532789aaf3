import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { fixOrder } from '../support/fix-log';
import { tranche } from '../support/processes';
import { scratchFolder } from '../support/scratch';

async function run(command: string, files: Record<string, string | Buffer>, input?: string) {
  const cwd = await scratchFolder();
  for (const [name, content] of Object.entries(files)) await writeFile(join(cwd, name), content);
  const { code, stdout, stderr } = await tranche(command.split(' '), { cwd, input });
  return {
    code,
    stdout,
    stderr,
    lines: () =>
      stdout
        .split('\n')
        .filter(Boolean)
        .map((line) => JSON.parse(line)),
  };
}

describe('surveil', () => {
  const tables = {
    'sectors.csv': 'Symbol,Name,GICS Sector\nXOM,"Exxon, Inc.",Energy\nEVIL,x,=cmd\n',
    'norms.csv': 'Sector;Timeslice;Max Orders\nenergy;0;1\nenergy;60;1\n',
  };
  const surveil = 'surveil fix.log --sectors sectors.csv --norms norms.csv';

  test('names the sectors that only one of its tables has', async () => {
    const norms = `${tables['norms.csv']}Utilities;0;1\n`;
    const { stderr } = await run(surveil, { ...tables, 'norms.csv': norms, 'fix.log': '' });
    expect(stderr).toContain('with norms and no symbol: Utilities.');
    expect(stderr).toContain('with no norm, which raise no alert: =cmd.');
  });

  test.each(['\x01', '|', ';'])(
    'follows both changes of daylight saving time, with the separator %j',
    async (separator) => {
      const days = ['2026-03-06', '2026-03-09', '2026-10-30', '2026-11-02'];
      const times = days.flatMap((day) =>
        ['13:30:00', '13:30:59', '14:30:00', '14:30:59'].map((time) => `${day}T${time}Z`),
      );
      const log = times.map((time) => `${time} IN ${fixOrder(time, 'XOM', {}, separator)}\n`).join('');
      const { lines, stderr } = await run(surveil, { ...tables, 'fix.log': log });
      expect(lines().map(({ date, timeslice }) => `${date} ${timeslice}`)).toEqual([
        ...['2026-03-06 0', '2026-03-09 0', '2026-03-09 60'],
        ...['2026-10-30 0', '2026-10-30 60', '2026-11-02 0'],
      ]);
      expect(lines()[0]).toEqual({
        sector: 'Energy',
        date: days[0],
        timeslice: 0,
        orderCount: 2,
        totalShares: '200',
        maxOrders: 1,
      });
      expect(stderr).toContain('4 orders outside the trading day');
    },
  );

  test('refuses a table in which an open quote would join two rows', async () => {
    const sectors = 'symbol,name,sector\nXOM,"Exxon,Energy\nJPM,"JPMorgan",Financials\n';
    const { code, stderr } = await run(surveil, { ...tables, 'sectors.csv': sectors, 'fix.log': '' });
    expect([code, stderr]).toEqual([2, expect.stringContaining('row 2 opens a quote')]);
  });

  test('reads a norm of 1.200 between semicolons only once it is told the decimal mark', async () => {
    const log = fixOrder('2026-03-02T14:30:00Z', 'XOM').repeat(2);
    const files = { ...tables, 'norms.csv': 'sector;timeslice;maxOrders\nEnergy;0;1.200\n', 'fix.log': log };
    expect(await run(surveil, files)).toMatchObject({ code: 2, stderr: expect.stringContaining('point in "1.200"') });
    expect(await run(`${surveil} --decimal ,`, files)).toMatchObject({ code: 0, stdout: '' });
    expect((await run(`${surveil} --decimal .`, files)).lines()).toMatchObject([{ orderCount: 2, maxOrders: 1.2 }]);
  });

  test('reports what is broken and goes on, from a gzipped file or stdin', async () => {
    const order = (symbol = 'XOM') => fixOrder('2026-03-02T14:30:00Z', symbol);
    const log = order().slice(0, 70) + order() + order().replace('XOM', 'XON') + order('WHO') + order();
    const zipped = await run(surveil.replace('.log', '.gz'), { ...tables, 'fix.gz': gzipSync(log) });
    expect(zipped.lines()).toMatchObject([{ orderCount: 2 }]);
    for (const text of ['1 truncated', '1 messages with a wrong checksum', 'include WHO'])
      expect(zipped.stderr).toContain(text);
    expect((await run(surveil.replace('fix.log', '-'), tables, log)).stdout).toBe(zipped.stdout);
  });

  test('learns norms that it can read again, with a formula kept as text', async () => {
    const burst = (day: number, length: number) =>
      Array.from({ length }, () => fixOrder(`2026-03-0${day}T14:31:00Z`, 'EVIL')).join('');
    const learned = await run('surveil fix.log --sectors sectors.csv --learn', {
      ...tables,
      'fix.log': burst(4, 3) + burst(2, 1) + burst(3, 2),
    });
    expect(learned.stdout).toBe("sector,timeslice,maxOrders\n'=cmd,1,5\n");
    const used = await run(surveil, { ...tables, 'norms.csv': learned.stdout, 'fix.log': burst(5, 5) + burst(6, 6) });
    expect(used.lines()).toMatchObject([{ sector: '=cmd', date: '2026-03-06' }]);
  });

  test("counts a backtest's children", async () => {
    const rows = [1, 2].map((n) => `A_${n},A,2026-03-02T14:30:0${n}.000Z,,sim,XOM,buy,limit,10,2.5,0,working`);
    const children = [
      'id,parentId,sentAt,closedAt,venue,symbol,side,type,price,quantity,filledQuantity,status',
      ...rows,
    ].join('\n');
    const { lines } = await run(`${surveil.replace(' fix.log', '')} --children c.csv`, {
      ...tables,
      'c.csv': children,
    });
    expect(lines()).toMatchObject([{ orderCount: 2, totalShares: '5' }]);
  });

  test.each([
    [{ 'fix.log': 'time,price\n' }, 'holds no FIX message'],
    [{ 'norms.csv': 'sector,timeslice,maxOrders\nEnergy,09:30,5\n' }, 'norms.csv, row 2: timeslice'],
    [{ 'sectors.csv': 'symbol,industry\nXOM,Oil\n' }, 'sector or GICS Sector'],
  ])('refuses %o', async (files, message) => {
    expect(await run(surveil, { ...tables, 'fix.log': '', ...files })).toMatchObject({
      code: 2,
      stdout: '',
      stderr: expect.stringContaining(message),
    });
  });
});

describe('nbbo and alerts', () => {
  const HEADER = 'DT,EX,BID,BIDSIZ,OFR,OFRSIZ,SYMBOL\n';
  const rows = [
    '00Z,N,10,1,10.05,2',
    '01Z,P,10.100000000000001,3,10.2,4',
    '02Z,P,10.11,3,10.2,4',
    '03Z,P,0,0,10.2,4',
  ].map((row) => `2026-03-02T14:30:${row},=X\n`);
  const files = {
    'q.csv': HEADER + rows.join(''),
    'limits.csv': 'Symbol;Bid High Trigger;Bid High Reset\n=X;10,1;10,05\n',
    't.csv':
      'time,symbol,price,quantity\n2026-03-02T14:30:00Z,=X,10,1\n2026-03-02T14:30:01Z,=X,12,1\n2026-03-02T22:00:00Z,=X,99,1\n',
  };
  const alerts = 'alerts --quotes q.csv --limits limits.csv';
  const expected = [
    { time: '2026-03-02T14:30:02.000Z', symbol: '=X', tracker: 'bid', state: 'HIGH', value: '10.11' },
    { time: '2026-03-02T14:30:03.000Z', symbol: '=X', tracker: 'bid', state: 'NORMAL', value: '10' },
  ];

  test('sorted, unsorted and split files give the same alerts', async () => {
    expect((await run(alerts, files)).lines()).toEqual(expected);
    const split = { 'q.csv': HEADER + rows[0], 'q2.csv': HEADER + rows[2] + rows[3] + rows[1] };
    expect((await run(alerts.replace('q.csv', 'q.csv q2.csv'), { ...files, ...split })).lines()).toEqual(expected);
  });

  test('more alerts than memory holds come out once, also when the file is read twice', async () => {
    const row = (n: number) => `${new Date(1772461800000 + n).toISOString()},N,${n % 2 ? 10 : 11},1,12,1,=X\n`;
    const many = Array.from({ length: 9_999 }, (_, n) => row(n + 1)).join('') + row(0);
    const lines = (await run(alerts, { ...files, 'q.csv': HEADER + many })).lines();
    expect(lines.map(({ state }) => state)).toEqual(
      Array.from({ length: 10_000 }, (_, n) => (n % 2 ? 'NORMAL' : 'HIGH')),
    );
  });

  test('prints the NBBO at a time, each change, and CSV with a formula kept as text', async () => {
    const { stdout } = await run('nbbo --quotes q.csv --trades t.csv --at 2026-03-02T14:30:02Z --json', files);
    expect(JSON.parse(stdout)).toMatchObject([
      { bid: '10.11', bidExchange: 'P', ask: '10.05', askSize: '2', crossed: true, meanPrice: 11 },
    ]);
    expect((await run('nbbo --quotes q.csv --changes', files)).lines().map(({ bid }) => bid)).toEqual([
      '10',
      '10.1',
      '10.11',
      '10',
    ]);
    const csv = await run('nbbo --quotes q.csv --trades t.csv --regular-hours --csv', files);
    expect(csv.stdout.split('\n')[1]).toBe(
      `'=X,2026-03-02T14:30:03.000Z,10,1,N,10.05,2,N,false,2,11,${Math.SQRT2},1,0`,
    );
  });

  test.each([
    [{ 'limits.csv': 'symbol,bidHighTrigger,bidHighReset\nA,10,11\n' }, 'row 2: bidHighReset (11) must not be above'],
    [{ 'limits.csv': 'symbol,bidHighTrigger,askHighTriger\nA,10,11\n' }, 'has the column "askHighTriger"'],
    [{ 'q.csv': `${files['q.csv']}2026-03-02T14:31:00Z,N,ten,1,11,1,=X\n` }, 'row 6: "BID" is "ten"'],
    [{ 'q.csv': files['t.csv'] }, 'this needs quotes'],
  ])('refuses %o', async (changed, message) => {
    expect(await run(alerts, { ...files, ...changed })).toMatchObject({
      code: 2,
      stdout: '',
      stderr: expect.stringContaining(message),
    });
  });
});

const ONE_OF_EACH = {
  't.csv': 'time,venue,symbol,price,quantity\n2026-03-02T14:30:00Z,Nyse,Abc,2,3\n2026-03-02T14:30:00Z,Nyse,XYZ,2,4\n',
  'q.csv': 'time,venue,symbol,bidPrice1,bidQty1,askPrice1,askQty1\n2026-03-02T14:30:00Z,Nyse,Abc,1,1,2,1\n',
  'fix.log': fixOrder('2026-03-02T14:30:00Z', 'XOM'),
  's.csv': 'symbol,sector\nXOM,Energy\n',
};

test.each([
  'report t.csv ./t.*',
  'nbbo --quotes q.csv --trades t.csv t*.csv',
  'surveil fix.log *.log --sectors s.csv --learn',
])('a file is not counted twice: %s', async (command) => {
  const stderr = expect.stringContaining('is listed twice');
  expect(await run(command, ONE_OF_EACH)).toMatchObject({ code: 2, stdout: '', stderr });
});

test('--symbol and --venue select in any letter case', async () => {
  const only = '--symbol aBC --venue NYSE';
  const [report, nbbo] = await Promise.all([
    run(`report t.csv --format json ${only}`, ONE_OF_EACH),
    run(`nbbo --quotes q.csv --trades t.csv --json ${only}`, ONE_OF_EACH),
  ]);
  expect(JSON.parse(report.stdout).summary).toMatchObject({ totalVolume: '3', busiestSym: 'Abc' });
  expect(JSON.parse(nbbo.stdout)).toMatchObject([{ symbol: 'Abc', bid: '1', tradeCount: 1 }]);
});

test('norms that are numbered for another calendar are refused, since they would never apply', async () => {
  const files = { ...ONE_OF_EACH, 'n.csv': 'sector,timeslice,maxOrders\nEnergy,389,0\nEnergy,390,0\nEnergy,870,0\n' };
  const command = 'surveil fix.log --sectors s.csv --norms n.csv';
  const stderr = expect.stringMatching(/row 3.*at most 389 with --calendar us-equity/);
  expect(await run(command, files)).toMatchObject({ code: 2, stderr });
  expect((await run(`${command} --calendar 24x7`, files)).lines()).toMatchObject([{ timeslice: 870 }]);
});
