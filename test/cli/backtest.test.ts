import { existsSync } from 'node:fs';
import { appendFile, mkdir, readdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { ABC, backtest, readJsonLines, submit, timeAt, writeScenario } from '../support/backtests';
import { tranche } from '../support/processes';

const FILES =
  'children.csv fills.csv history.jsonl inspector.json orders.json positions.csv replies.jsonl report.html signals.csv'.split(
    ' ',
  );

const contentsOf = (folder) => Promise.all(FILES.map((name) => readFile(join(folder, name), 'utf8')));

describe('tranche backtest', () => {
  it('writes every file, and prints each order with its costs', async () => {
    const { path, out } = await writeScenario({
      simulator: { takerFeeBps: 2 },
      commands: [submit('A', { side: 'sell' })],
    });
    const { stdout, stderr, orders, children, fills, positions, replies } = await backtest(path, out);

    expect((await readdir(out)).sort()).toEqual(FILES);
    expect(orders).toMatchObject([{ id: 'A', state: 'Placed', filledNotional: '9999', averagePrice: '99.99' }]);
    const names = { parentId: 'A', ...ABC, side: 'sell', price: '99.99', quantity: '25' };
    const times = { sentAt: timeAt(10), closedAt: timeAt(10) };
    expect(children[1]).toEqual({
      id: 'A_2',
      ...names,
      ...times,
      type: 'limit',
      filledQuantity: '25',
      status: 'filled',
    });
    expect(fills[1]).toEqual({ time: timeAt(10), childId: 'A_2', ...names, fee: '0.49995', liquidity: 'taker' });
    expect(positions).toMatchObject([
      { portfolio: 'default', quantity: '-100', unrealizedPnl: '-1', netPnl: '-2.9998' },
    ]);
    expect(replies).toMatchObject([{ ok: true, order: { id: 'A' } }]);
    expect(stdout).toMatch(/A +twap +sell +ABC on sim +Placed +100 +100% +4 +4 +99\.99\n/);
    expect(stdout).toMatch(/A +\+1\.00 +– +\+3\.00 /);
    expect(stdout).not.toMatch(/no fees|ran out/);
    expect(stderr.trim()).toBe(`The results are in ${out}; open report.html there.`);
  });

  it('lists every position of an arbitrage, sold oldest first', async () => {
    const future = { venue: 'sim', symbol: 'PERP' };
    const instruments = [ABC, future].map((names) => ({ ...names, tickSize: '0.01', lotSize: '1' }));
    const algo = { type: 'arbitrage', future, entryBasis: 0.001, clip: 2 };
    const scenario = { instruments, commands: [submit('A', { quantity: 61, algo })] };
    const { path, folder, out } = await writeScenario(scenario, { midAt: (second) => (second < 5 ? 100 : 101) });
    await appendFile(
      join(folder, 'books.csv'),
      [0, 60].map((second) => `${timeAt(second)},sim,PERP,100.5,99,100.52,99\n`).join(''),
    );
    const [{ positions, omittedPositions, realizedPnl }] = (await backtest(path, out)).orders;

    const position = (quantity, profit) => ({
      buys: [{ time: timeAt(0), quantity, price: '100.01' }],
      sells: [{ time: timeAt(5), quantity, price: '100.99' }],
      heldQuantity: '0',
      realizedPnl: profit,
    });
    expect(positions).toEqual([...Array(30).fill(position('2', '1.96')), position('1', '0.98')]);
    expect([omittedPositions, realizedPnl]).toEqual([0, '58.56']);
  });

  it("keeps each order's steps, with who gave each command", async () => {
    const commands = [submit('A'), submit('B'), { at: timeAt(5), terminate: { id: 'A', operator: 'desk' } }];
    const { path, out } = await writeScenario({ commands });
    const { children } = await backtest(path, out);
    const steps = await readJsonLines(join(out, 'history.jsonl'));

    const own = steps.filter(({ orderId }) => orderId === 'A');
    expect(own[0]).toMatchObject({ version: 1, time: timeAt(0), input: { type: 'submit' } });
    expect(own.find(({ input }) => input.type === 'terminate')).toMatchObject({
      time: timeAt(5),
      input: { operator: 'desk' },
      state: { value: 'Terminate' },
    });
    const sent = steps.flatMap(({ events = [] }) => events.map(({ child }) => child.id));
    expect([...new Set(sent)]).toEqual(children.map(({ id }) => id));
  });

  it('gives the same bytes for the same seed in any zone and locale, and others for another seed', async () => {
    const commands = [submit('A', { algo: { type: 'twap', slices: 4, sizeJitter: 10 } })];
    const { path, folder } = await writeScenario({ commands, seed: 1 });
    const run = async (out, env = {}) => {
      const { stdout } = await tranche(['backtest', path, '--out', join(folder, out)], { env });
      return [...(await contentsOf(join(folder, out))), stdout];
    };
    const first = await run('first');
    expect(await run('second', { TZ: 'Asia/Tokyo', LC_ALL: 'de_DE.UTF-8' })).toEqual(first);
    await writeFile(path, (await readFile(path, 'utf8')).replace('"seed":1', '"seed":2'));
    expect((await run('third'))[0]).not.toEqual(first[0]);
  });

  it('tells of refused commands, skipped rows, missing fees and data that ran out', async () => {
    const commands = [submit('A', { durationSeconds: 200 }), submit('B'), { pause: { id: 'Z' } }];
    const { path, folder } = await writeScenario({ commands });
    await appendFile(join(folder, 'books.csv'), `${timeAt(60)},sim,OTHER,1,1,2,1\n`);

    const { code, stdout, stderr } = await tranche(['backtest', path], { cwd: folder });
    expect(code).toBe(0);
    expect(stdout).toMatch(/3\. pause Z +not_found/);
    expect(stdout).toContain('This run had no fees');
    expect(stdout).toContain(`The data ran out for ABC on sim at ${timeAt(60)}, before the end of A;`);
    expect(stderr).toContain('Skipped 1 rows of other instruments');
    expect((await readdir(folder)).sort()).toEqual(['books.csv', 'scenario.json']);

    expect(JSON.parse((await tranche(['backtest', path, '--json'])).stdout)).toMatchObject({
      data: { events: 61, skipped: { 'rows of other instruments': 1 } },
      orders: [
        { id: 'A', state: 'TimedOut', fillCount: 2 },
        { id: 'B', state: 'Placed', fillCount: 4 },
      ],
      refused: [{ command: 3, name: 'pause', id: 'Z', code: 'not_found' }],
    });
  });

  it('tells of limits under a name that no order uses', async () => {
    const portfolios = { growht: { maxOrderNotional: 1 }, value: { maxOrderNotional: 1 } };
    const commands = [submit('A', { portfolio: 'growth' }), submit('B', { portfolio: 'value' })];
    const { path } = await writeScenario({ risk: { portfolios }, commands });
    expect((await tranche(['backtest', path])).stdout).toContain('has limits for growht, which no order belongs to.');
  });

  it("keeps users' text from becoming a formula or a terminal command", async () => {
    const symbol = '=SUM(A1,"x")';
    const commands = [
      submit('-A', { symbol, side: 'sell', portfolio: '@desk\u202e' }),
      { pause: { id: '\x1b[2J\x9b' } },
    ];
    const { path, out } = await writeScenario({ commands }, { symbol });
    const { stdout, fills, positions } = await backtest(path, out);

    expect(fills[0]).toMatchObject({ symbol: `'${symbol}`, parentId: "'-A" });
    expect(positions[0]).toMatchObject({ portfolio: "'@desk\u202e", quantity: '-100' });
    for (const printed of [stdout, (await tranche(['backtest', path, '--json'])).stdout]) {
      expect(printed).toContain('\\u001b[2J\\u009b');
      expect(printed.replaceAll('\n', '')).not.toMatch(/[\p{Cc}\u202e]/u);
    }
  });
});

describe('the output folder', () => {
  it('is not made when the data is broken, and an earlier result stays whole', async () => {
    const { path, out, folder } = await writeScenario({ commands: [submit('A')] });
    await backtest(path, out);
    const earlier = await contentsOf(out);
    await appendFile(join(folder, 'books.csv'), `${timeAt(61)},sim,ABC,oops,1,2,1\n`);

    for (const target of [out, join(folder, 'new')]) {
      const run = await tranche(['backtest', path, '--out', target]);
      expect(run).toMatchObject({ code: 2, stdout: '', stderr: expect.stringMatching(/^error: .*books\.csv/) });
    }
    expect(await contentsOf(out)).toEqual(earlier);
    expect(existsSync(join(folder, 'new'))).toBe(false);
  });

  it("has its earlier results replaced, and the user's other files kept", async () => {
    const { path, folder } = await writeScenario({ commands: [submit('A')] });
    await backtest(path, folder);
    await writeFile(path, (await readFile(path, 'utf8')).replace('"id":"A"', '"id":"B"'));
    expect((await backtest(path, folder)).orders).toMatchObject([{ id: 'B' }]);
    expect((await readdir(folder)).sort()).toEqual(['books.csv', ...FILES, 'scenario.json'].sort());
  });

  it("is refused if a file of the user's has the name of a result, or it is no folder", async () => {
    const { path, out } = await writeScenario({ commands: [submit('A')] });
    const own = join(out, 'positions.csv');
    await mkdir(out);
    await writeFile(own, 'account,shares\nmine,5\n');
    const causes = [
      [out, `${own} is not an earlier result`],
      [own, 'is a file; name a folder'],
      [join(own, 'below'), 'cannot write to'],
    ];
    for (const [target, cause] of causes) {
      const run = await tranche(['backtest', path, '--out', target]);
      expect(run).toMatchObject({ code: 2, stdout: '', stderr: expect.stringContaining(cause) });
    }
    expect(await readdir(out)).toEqual(['positions.csv']);
    expect(await readFile(own, 'utf8')).toBe('account,shares\nmine,5\n');
  });
});

it('refuses a scenario that has no book', async () => {
  const { path } = await writeScenario({ data: [], commands: [submit('A')] });
  expect(await tranche(['backtest', path])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('no order book'),
  });
});
