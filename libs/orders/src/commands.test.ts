import { describe, expect, it } from 'vitest';
import { builtInAlgorithms } from './algorithms/registry';
import { parseOrderCommand } from './commands';

const order = { id: 'A', venue: 'sim', symbol: 'ABC', side: 'buy', quantity: 5, durationSeconds: 60 };
const submit = (fields: object) =>
  parseOrderCommand('submit', { ...order, algo: { type: 'direct' }, ...fields }, builtInAlgorithms);

describe('parsing commands', () => {
  it('takes any letter case and numbers for decimals, and keeps the request id out of the request', () => {
    const parsed = submit({ side: 'SELL', algo: { type: 'Direct', timeInForce: 'IOC' }, requestId: 'r' });
    const request = { ...order, side: 'sell', quantity: '5', orderType: 'limit', portfolio: 'default' };
    expect(parsed).toEqual({
      ok: true,
      command: {
        type: 'submit',
        id: 'A',
        requestId: 'r',
        request: { ...request, algo: { type: 'direct', timeInForce: 'ioc' } },
      },
    });
  });

  it.each([
    [{ id: 'a b' }, 'id'],
    [{ quantity: undefined }, 'quantity'],
    [{ notional: 5 }, 'quantity'],
    [{ quantity: -1 }, 'quantity'],
    [{ quantiy: 1 }, 'quantiy'],
    [{ endTime: '2026-03-02T15:00:00Z' }, 'endTime'],
    [{ durationSeconds: 1e9 }, 'durationSeconds'],
    [{ orderType: 'market', peg: 'bid' }, 'peg'],
    [{ postOnly: true, finishSeconds: 5 }, 'finishSeconds'],
    [{ requestId: 'r'.repeat(65) }, 'requestId'],
    [{ algo: 'twap' }, 'algo'],
    [{ algo: { type: '__proto__' } }, 'algo.type'],
    [{ algo: { type: 'twap' } }, 'algo.slices'],
    [{ algo: { type: 'twap', slices: 100_001 } }, 'algo.slices'],
    [{ algo: { type: 'twap', slices: 2, clip: 1 } }, 'algo.clip'],
    [{ algo: { type: 'twap', slices: 2, intervalSeconds: { min: 2, max: 1 } } }, 'algo.intervalSeconds'],
    [{ algo: { type: 'pov', rate: 0 } }, 'algo.rate'],
    [{ algo: { type: 'pov', rate: 10 } }, 'algo.rate'],
  ])('refuses %j, naming the field', (fields, field) => {
    expect(submit(fields)).toMatchObject({ ok: false, error: { code: 'invalid_request', field } });
  });

  it.each([null, [], 'A', { id: 'A' }])('refuses %j as an amendment', (body) => {
    expect(parseOrderCommand('amend', body, builtInAlgorithms)).toMatchObject({ error: { code: 'invalid_request' } });
  });
});
