import { openDesk } from '@tranche/testing';
import { describe, expect, it } from 'vitest';
import { ABC, buy, liquidDesk, quote, secondsInto, sent, sizes, START } from './story';

describe('what holds a child back', () => {
  it('waits out a missing, a crossed and a stale book, and says which', async () => {
    const desk = await openDesk({ start: START });
    const waitingFor = async () => (await desk.order('A')).waitingFor;
    await desk.submit(buy({ durationSeconds: 200, algo: { type: 'twap', slices: 2 } }));
    expect(await waitingFor()).toContain('none yet');
    await desk.advance(1);
    await quote(desk, 10.03, 10.02);
    await desk.advance(1);
    await quote(desk, 10, 10.02);
    await desk.advance(110);
    expect(await waitingFor()).toContain('stale');
    await quote(desk, 10, 10.03);
    expect(sent(desk)).toEqual(['2: 50 @ 10.02', '112: 50 @ 10.03']);
  });

  it('counts trading time only, and sends nothing over lunch', async () => {
    const start = '2026-03-02T11:29:00+08:00';
    const desk = await liquidDesk({ start, instruments: [{ ...ABC, calendar: 'cn-a-share' }] });
    await desk.submit(buy({ durationSeconds: 5520, algo: { type: 'twap', slices: 4 } }));
    await desk.advance(120);
    expect(await desk.submit(buy({ id: 'B' }))).toMatchObject({
      order: { waitingFor: 'the market of ABC on sim to open' },
      warnings: [expect.stringContaining('closed throughout')],
    });
    await desk.advance(5400);
    expect(desk.children().map(({ sentAt }) => secondsInto(sentAt, start))).toEqual([0, 30, 5460, 5490]);
  });

  it('lets the excess over the cap on children wait', async () => {
    const desk = await liquidDesk({ risk: { maxChildrenPerSecond: 3 } });
    await desk.submit(buy({ quantity: 7, algo: { type: 'iceberg', clip: 1 } }));
    expect((await desk.order('A')).waitingFor).toBe('the cap of 3 children a second');
    await desk.advance(5);
    expect(desk.children().map(({ sentAt }) => secondsInto(sentAt))).toEqual([0, 0, 0, 1, 1, 1, 2]);
  });
});

describe('sizes and prices', () => {
  it('protects a market child, and sizes a notional at the edge of the band', async () => {
    const desk = await liquidDesk();
    await desk.submit(buy({ notional: 1051, orderType: 'market' }));
    expect(desk.children()[0]).toMatchObject({ type: 'market', timeInForce: 'ioc', price: '10.51', quantity: '100' });
    expect(await desk.order('A')).toMatchObject({ state: 'Placed', filledNotional: '1002', remaining: '49' });
  });

  it('does not hammer a book that its ioc child has emptied', async () => {
    const desk = await liquidDesk();
    await quote(desk, 10, 10.02, 5);
    await desk.submit(buy({ orderType: 'market', algo: { type: 'iceberg', clip: 10 } }));
    await desk.advance(0.5);
    expect(sizes(desk)).toEqual([10]);
    await quote(desk, 10, 10.02);
    expect((await desk.order('A')).state).toBe('Placed');
  });

  it.each([
    ['contract size', { contractSize: 100 }, { filledQuantity: '4', filledNotional: '4008', remaining: '992' }],
    ['inverse contracts', { contractSize: 100, inverse: true }, { filledQuantity: '50', filledNotional: '5000' }],
  ])('sizes a notional with %s', async (_, contract, expected) => {
    const desk = await liquidDesk({ instruments: [{ ...ABC, ...contract }] });
    await desk.submit(buy({ notional: 5000 }));
    expect(await desk.order('A')).toMatchObject({ state: 'Placed', averagePrice: '10.02', ...expected });
  });

  it('shows an odd lot as remaining, having warned of it', async () => {
    const desk = await liquidDesk();
    expect(await desk.submit(buy({ quantity: 10.5 }))).toMatchObject({ warnings: [expect.stringContaining('0.5')] });
    expect(await desk.order('A')).toMatchObject({ state: 'Placed', remaining: '0.5' });
  });

  it('rests passively, then crosses the spread for finishSeconds', async () => {
    const desk = await liquidDesk();
    await desk.submit(buy({ peg: 'bid', finishSeconds: 10, algo: { type: 'twap', slices: 2 } }));
    await desk.advance(60);
    expect(sent(desk)).toEqual(['0: 50 @ 10', '30: 100 @ 10', '50: 100 @ 10.02']);
    expect((await desk.order('A')).state).toBe('Placed');
  });

  it("keeps to the limit price and to the algorithm's cap while it finishes", async () => {
    const desk = await liquidDesk();
    await desk.submit(buy({ peg: 'bid', limitPrice: 10.01, finishSeconds: 40, algo: { type: 'iceberg', clip: 60 } }));
    await desk.advance(25);
    await quote(desk, 10, 10.01);
    expect(sent(desk)).toEqual(['0: 60 @ 10', '20: 60 @ 10.01', '25: 40 @ 10.01']);
  });
});

describe('transaction cost analysis', () => {
  it('sets a half-filled buy against the arrival mid, the trades and the final mid', async () => {
    const desk = await liquidDesk({ instruments: [{ ...ABC, takerFeeBps: 10 }] });
    await desk.trade({ price: 50, quantity: 999 });
    await quote(desk, 99, 101, 50);
    await desk.submit(buy({}));
    await quote(desk, 100, 104);
    await desk.trade({ price: 102, quantity: 300 });
    await desk.trade({ price: 106, quantity: 100 });
    await desk.advance(60);
    await desk.trade({ price: 200, quantity: 100 });
    await quote(desk, 199, 201);
    expect((await desk.order('A')).tca).toEqual({
      arrivalPrice: '100',
      marketVwap: '103',
      arrivalSlippageBps: '100',
      vwapSlippageBps: '-194.1748',
      // (50 × 1 + 5.05 of fees + 50 × 2) / 10,000
      shortfallBps: '155.05',
      participation: '0.125',
      fillRate: '0.5',
      makerShare: '0',
      fees: '5.05',
    });
  });

  it('counts a sale under the mid as a cost, and gives null where there are no trades', async () => {
    const desk = await liquidDesk();
    await quote(desk, 99, 101);
    await desk.submit(buy({ side: 'sell' }));
    const expected = { arrivalSlippageBps: '100', shortfallBps: '100', vwapSlippageBps: null, participation: null };
    expect((await desk.order('A')).tca).toMatchObject(expected);
  });
});
