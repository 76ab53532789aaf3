import { describe, expect, it } from 'vitest';
import { ABC, at, buy, liquidDesk, quote, sent } from './story';

describe('commands', () => {
  it('takes the same request twice, and refuses another under the same id', async () => {
    const desk = await liquidDesk();
    await desk.submit(buy({}));
    expect(await desk.submit(buy({ quantity: '100.0', side: 'BUY' }))).toMatchObject({ ok: true });
    expect(await desk.submit(buy({ quantity: 101 }))).toMatchObject({ error: { code: 'duplicate_id' } });
    expect(sent(desk)).toEqual(['0: 100 @ 10.02']);
  });

  it.each([
    [{ symbol: 'NOPE' }, 'unknown_instrument', 'symbol'],
    [{ quantity: 4 }, 'invalid_request', 'quantity'],
    [{ notional: 40 }, 'invalid_request', 'notional'],
    [{ limitPrice: '0.001' }, 'invalid_request', 'limitPrice'],
    [{ startTime: at(-61) }, 'invalid_request', 'startTime'],
    [{ durationSeconds: undefined, endTime: at(0) }, 'invalid_request', 'endTime'],
    [{ durationSeconds: undefined, endTime: at(32 * 86_400) }, 'invalid_request', 'endTime'],
    [{ algo: { type: 'iceberg', clip: 4 } }, 'invalid_request', 'algo.clip'],
    [{ algo: { type: 'vwap' } }, 'invalid_request', 'algo.profile'],
    [{ algo: { type: 'direct', timeInForce: 'ioc' }, postOnly: true }, 'invalid_request', 'postOnly'],
  ])('refuses %j and leaves the id free', async (fields, code, field) => {
    const desk = await liquidDesk({ instruments: [{ ...ABC, minNotional: 50 }] });
    expect(await desk.submit(buy(fields))).toMatchObject({ error: { code, field } });
    expect(await desk.submit(buy({}))).toMatchObject({ ok: true });
  });

  it('records who paused and when, and a second pause changes nothing', async () => {
    const desk = await liquidDesk();
    await desk.submit(buy({ peg: 'bid' }));
    await desk.advance(5);
    await desk.pause('A', { operator: 'desk-1' });
    await desk.advance(5);
    await desk.pause('A', { operator: 'desk-2' });
    expect(await desk.order('A')).toMatchObject({
      lastCommand: { type: 'pause', time: at(5), operator: 'desk-1' },
      workingQuantity: '0',
    });
  });

  it('does not let a repeated pause undo the resume that followed it', async () => {
    const desk = await liquidDesk();
    await desk.submit(buy({ peg: 'bid' }));
    await desk.pause('A', { requestId: 'once' });
    await desk.resume('A');
    await desk.restart();
    expect(await desk.pause('A', { requestId: 'once' })).toMatchObject({ order: { state: 'Placing' } });
  });

  it('replaces a working slice at once when the limit price is amended', async () => {
    const desk = await liquidDesk();
    await desk.submit(buy({ limitPrice: 10, algo: { type: 'twap', slices: 2 } }));
    await desk.advance(5);
    await desk.amend('A', { limitPrice: 10.05 });
    await desk.advance(55);
    expect(sent(desk)).toEqual(['0: 50 @ 10', '5: 50 @ 10.02', '30: 50 @ 10.02']);
  });

  it('spreads the slices that are left over an amended window', async () => {
    const desk = await liquidDesk();
    await desk.submit(buy({ algo: { type: 'twap', slices: 4 } }));
    await desk.advance(20);
    await desk.amend('A', { endTime: at(320), quantity: 200 });
    await desk.advance(300);
    expect(sent(desk).slice(2)).toEqual(['120: 75 @ 10.02', '220: 75 @ 10.02']);
  });

  it('is done when it is amended down to what has filled', async () => {
    const desk = await liquidDesk();
    await desk.submit(buy({ algo: { type: 'twap', slices: 4 } }));
    expect(await desk.amend('A', { notional: 25 })).toMatchObject({ error: { field: 'notional' } });
    expect(await desk.amend('A', { quantity: 24 })).toMatchObject({ error: { field: 'quantity' } });
    expect(await desk.amend('A', { quantity: 25 })).toMatchObject({ order: { state: 'Placed' } });
  });

  it('ends at a kill, and refuses new orders', async () => {
    const desk = await liquidDesk();
    await desk.submit(buy({ peg: 'bid' }));
    await desk.call('risk.kill', { operator: 'risk-desk' });
    await quote(desk, 9, 9.02);
    expect(await desk.order('A')).toMatchObject({
      state: 'Terminate',
      filledQuantity: '0',
      lastCommand: { type: 'kill', operator: 'risk-desk' },
    });
    expect(await desk.submit(buy({ id: 'B' }))).toMatchObject({ error: { code: 'risk_limit' } });
  });
});
