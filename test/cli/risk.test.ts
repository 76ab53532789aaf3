import { afterAll, beforeAll, describe, expect, it, vi } from 'vitest';
import { tranche } from '../support/processes';
import { resting, startSystem, taking, type System } from '../support/running-system';

let system: System;
beforeAll(async () => void (system = await startSystem()));
afterAll(() => system?.stop());

const run = (words: string, input?: string) => tranche([...words.split(' '), '--servers', system.url], { input });
const json = async (words: string) => JSON.parse((await run(`${words} --json`)).stdout);
const submit = (body: object) => run('order submit -', JSON.stringify(body));

describe('tranche risk', () => {
  it('sets one limit at a time, enforces it and removes it', async () => {
    await run('risk limits --portfolio P --max-order-notional 500');
    expect((await run('risk limits --portfolio P --max-daily-loss 9000')).stdout).toMatch(
      /notional +500\n.*loss +9,000/s,
    );
    expect(await submit(taking('A', { portfolio: 'P' }))).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/maxOrderNotional.*risk_limit/),
    });
    await run('risk limits --portfolio P --max-order-notional none');
    expect((await json('risk limits --portfolio P')).limits).toEqual({ maxDailyLoss: '9000' });
    expect(await run('risk limits --max-daily-loss lots')).toMatchObject({ code: 2, stdout: '' });
  });

  it('shows positions and profit', async () => {
    await submit(taking('B', { portfolio: 'held' }));
    await vi.waitFor(
      async () => expect((await run('risk show')).stdout).toMatch(/held.*ABC +sim +100 +0 +0 +10.02 /s),
      60_000,
    );
    expect((await json('risk show --portfolio held')).portfolios).toMatchObject([{ positions: [{ quantity: '100' }] }]);
  });

  it('kills one portfolio or all, and lifts', async () => {
    await Promise.all([submit(resting('K1', { portfolio: 'one' })), submit(resting('K2', { portfolio: 'two' }))]);
    expect((await run('risk kill --portfolio one --operator desk-1')).stdout).toMatch(
      /ENGAGED for portfolio one.*desk-1/,
    );
    expect(await json('order list --live')).toMatchObject([{ id: 'K2' }]);
    expect((await run('risk kill')).stdout).toContain('ENGAGED for all portfolios');
    expect(await json('order list --live')).toEqual([]);
    expect((await submit(resting('K3'))).code).toBe(1);
    await run('risk lift --portfolio one');
    expect((await run('risk lift')).stdout).toBe('Kill switch: off\n');
    expect((await submit(resting('K3'))).code).toBe(0);
  });

  it('warns that a kill of a misspelt portfolio stopped nothing', async () => {
    await submit(resting('M', { portfolio: 'growth' }));
    expect((await run('risk kill --portfolio growht')).stderr).toMatch(/nothing was stopped.*growth/);
    expect((await run('risk kill --portfolio growth')).stderr).toBe('');
    for (const name of ['growht', 'growth']) await run(`risk lift --portfolio ${name}`);
  });

  it('does not take a stray word after kill as a kill of everything', async () => {
    expect((await run('risk kill one')).code).toBe(2);
    expect((await run('risk kill --portfolio=')).code).toBe(2);
    expect((await json('risk show')).killSwitch.engaged).toEqual([]);
  });
});

describe('tranche status', () => {
  it('shows the node and its shards', async () => {
    expect(await run('status')).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(/up +orders, venue.*orders-0 +up +yes/s),
    });
    expect((await json('status')).shards).toHaveLength(9);
  });
});
