import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { readCsv, submit, timeAt, writeScenario } from '../support/backtests';
import { tranche } from '../support/processes';

const direct = { algo: { type: 'direct' } };

async function compare(commands, market = {}, flags = []) {
  const { path, out } = await writeScenario({ commands }, { seconds: 120, ...market });
  const run = await tranche(['compare', path, '--out', out, '--json', ...flags]);
  expect(run.code, run.stderr).toBe(0);
  return { ...JSON.parse(run.stdout), path, out };
}

describe('tranche compare', () => {
  it('ranks by mean shortfall over the same start times', async () => {
    const midAt = (second) => 100 + second / 100;
    const { ranking, notes, out, path } = await compare([submit('slow'), submit('fast', direct)], { midAt });

    const starts = [0, 20, 40, 60, 80];
    // Half the spread, and for the TWAP the 15 s of drift that its slices meet on average.
    const meanBps = (paid) => starts.reduce((sum, second) => sum + (1e4 * paid) / midAt(second), 0) / starts.length;
    expect(ranking).toMatchObject([
      { rank: 1, id: 'fast', runs: 5, fillRate: '1' },
      { rank: 2, id: 'slow', runs: 5, bestBps: '15.873', worstBps: '16' },
    ]);
    expect(Number(ranking[0].shortfallBps)).toBeCloseTo(meanBps(0.01), 3);
    expect(Number(ranking[1].shortfallBps)).toBeCloseTo(meanBps(0.16), 3);
    expect(notes.join()).toContain('overlap');
    expect(notes.join()).not.toMatch(/noise|differ/);

    const runs = await readCsv(join(out, 'runs.csv'));
    expect(runs.map(({ startTime }) => startTime)).toEqual([...starts, ...starts].map(timeAt));
    expect((await readCsv(join(out, 'ranking.csv'))).map(({ id }) => id)).toEqual(['fast', 'slow']);
    expect((await tranche(['compare', path])).stdout).toMatch(/1 +fast +direct +5 +\+1\.00.*\n +2 +slow/);
  });

  it("lets no order take another's liquidity, and calls a tie no lead", async () => {
    const wholeBook = { ...direct, quantity: '1000' };
    const { ranking, notes } = await compare([submit('A', wholeBook), submit('B', wholeBook)]);
    expect(ranking.map(({ lowestFillRate }) => lowestFillRate)).toEqual(['1', '1']);
    expect(notes).toContain('The lead of A over B is within the noise between start times.');
  });

  it('does not let an order win by not trading', async () => {
    const { ranking, notes } = await compare([submit('idle', { ...direct, limitPrice: '99' }), submit('done')]);
    expect(ranking).toMatchObject([
      { id: 'done', shortfallBps: '1' },
      { id: 'idle', shortfallBps: '0', fillRate: '0' },
    ]);
    expect(notes.join()).toContain('Ranked last for filling under 95%: idle');
  });

  it('says so when the data leaves room for one start only', async () => {
    const { starts, ranking, notes } = await compare([submit('A', { durationSeconds: 600 })]);
    expect(starts).toBe(1);
    expect(ranking[0].deviationBps).toBeNull();
    expect(notes.join()).toMatch(/one start time.*data ran out/);
  });

  it('lists the orders that it could not run, and the commands that it left out', async () => {
    const wrong = [submit('A', direct), submit('B', { quantity: '-1' }), submit('C', { symbol: 'NOPE' })];
    const commands = [submit('A'), ...wrong, { pause: { id: 'A' } }];
    const { ranking, refused, notes } = await compare(commands, {}, ['--starts', '2']);
    expect(ranking).toMatchObject([{ id: 'A', algo: 'twap', runs: 2, fillRate: '1' }]);
    expect(refused.map(({ code }) => code)).toEqual(['duplicate_id', 'invalid_request', 'unknown_instrument']);
    expect(notes.join()).toContain('1 other command');
  });

  it('refuses a scenario without orders, and writes nothing', async () => {
    const { path, out } = await writeScenario({});
    const run = await tranche(['compare', path, '--out', out]);
    expect(run).toMatchObject({ code: 2, stdout: '', stderr: expect.stringContaining('no order to compare') });
    expect(existsSync(out)).toBe(false);
  });
});
