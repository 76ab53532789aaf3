import type { Desk } from '@tranche/testing';
import { describe, expect, it } from 'vitest';
import { ABC, buy, liquidDesk, quote } from './story';

const future = { venue: 'sim', symbol: 'PERP' };

const arbitrage = (parameters: object = {}, fields: object = {}) =>
  buy({ quantity: 2, algo: { type: 'arbitrage', future, entryBasis: 0.001, clip: 1, ...parameters }, ...fields });

/** Both books, two ticks wide, by their bids. */
async function market(desk: Desk, spot: number, perp: number) {
  await quote(desk, spot, (spot + 0.02).toFixed(2));
  await quote(desk, perp, (perp + 0.02).toFixed(2), 1e6, 'PERP');
}

async function flatMarket(spot: object = {}, perp: object = {}) {
  const desk = await liquidDesk({
    instruments: [
      { ...ABC, ...spot },
      { ...ABC, ...future, ...perp },
    ],
  });
  await market(desk, 100, 100);
  return desk;
}

const trades = (desk: Desk) => desk.fills().map(({ side, quantity, symbol }) => `${side} ${quantity} ${symbol}`);
const alerts = (desk: Desk) => desk.alerts.map(({ code }) => code);

describe('arbitrage', () => {
  it('buys clips on the entry basis, hedges each, and closes both legs on the exit basis', async () => {
    const desk = await flatMarket({ takerFeeBps: 1 }, { takerFeeBps: 1 });
    await desk.submit(arbitrage());
    expect((await desk.order('A')).waitingFor).toBe('the basis to rise to 0.001');
    await market(desk, 100, 100.2);
    await desk.restart();
    expect(await desk.order('A')).toMatchObject({ heldQuantity: '2', hedgeQuantity: '2', realizedPnl: '0' });
    await market(desk, 100.3, 100.2);

    const round = ['buy 1 ABC', 'sell 1 PERP', 'buy 1 ABC', 'sell 1 PERP', 'sell 2 ABC', 'buy 2 PERP'];
    expect(trades(desk)).toEqual(round);
    const position = { buys: [{ price: '100.02' }], sells: [{ quantity: '1', price: '100.3' }], realizedPnl: '0.28' };
    expect(await desk.order('A')).toMatchObject({
      state: 'Placed',
      filledQuantity: '2',
      realizedPnl: '0.52',
      netPnl: '0.439852',
      positions: [position, position],
    });
  });

  it('starts a new round, within one size for all rounds', async () => {
    const desk = await flatMarket();
    await desk.submit(arbitrage({ hedge: false, clip: 2 }, { quantity: 3 }));
    await quote(desk, 100, 100.02, 1);
    await quote(desk, 100.2, 100.22, 1e6, 'PERP');
    await quote(desk, 100, 100.02, 1e6, 'PERP');
    await market(desk, 100, 100.2);
    await market(desk, 100, 100);
    expect(trades(desk)).toEqual(['buy 1 ABC', 'sell 1 ABC', 'buy 2 ABC', 'sell 2 ABC']);
    expect((await desk.order('A')).state).toBe('Placed');
  });

  it('is TimedOut if it never trades', async () => {
    const desk = await flatMarket();
    await desk.submit(arbitrage());
    await desk.advance(60);
    expect(await desk.order('A')).toMatchObject({ state: 'TimedOut', settled: true });
  });

  it.each([false, true])('closes what it holds at the end time (paused: %s)', async (paused) => {
    const desk = await flatMarket();
    await desk.submit(arbitrage());
    await market(desk, 100, 100.2);
    if (paused) await desk.pause('A');
    await desk.advance(60);
    expect(await desk.order('A')).toMatchObject({ state: 'Placed', heldQuantity: '0', hedgeQuantity: '0' });
  });

  it('is TimedOut, with an alert, if it still holds stock a minute after the end', async () => {
    const desk = await flatMarket();
    await desk.submit(arbitrage());
    await market(desk, 100, 100.2);
    await desk.book({ bids: [], asks: [[100.02, 1]] });
    await desk.advance(119);
    expect((await desk.order('A')).state).toBe('Placing');
    await desk.advance(1);
    const expected = { state: 'TimedOut', settled: true, heldQuantity: '2', hedgeQuantity: '2', realizedPnl: '0' };
    expect(await desk.order('A')).toMatchObject(expected);
    expect(alerts(desk)).toEqual(['position_left']);
  });

  it.each([
    ['terminate', (desk: Desk) => desk.terminate('A'), '0'],
    ['a terminate that keeps the position', (desk: Desk) => desk.terminate('A', { flatten: false }), '2'],
    ['a kill', (desk: Desk) => desk.call('risk.kill'), '0'],
  ])('reports what is left after %s', async (_, end, left) => {
    const desk = await flatMarket();
    await desk.submit(arbitrage());
    await market(desk, 100, 100.2);
    await end(desk);
    await desk.advance(1);
    const expected = { state: 'Terminate', settled: true, heldQuantity: left, hedgeQuantity: left };
    expect(await desk.order('A')).toMatchObject(expected);
  });

  it('chases a stuck hedge, also while paused, raises one alert, and buys nothing meanwhile', async () => {
    const desk = await flatMarket();
    await desk.submit(arbitrage({ clip: 5, timeoutSeconds: 10 }, { quantity: 20 }));
    await quote(desk, 100.2, 100.22, 2, 'PERP');
    await desk.advance(15);
    expect([trades(desk), alerts(desk)]).toEqual([['buy 5 ABC', 'sell 2 PERP'], ['hedge_stuck']]);
    await desk.pause('A');
    await quote(desk, 100.15, 100.22, 100, 'PERP');
    await desk.advance(1);
    expect(desk.fills().at(-1)).toMatchObject({ symbol: 'PERP', quantity: '3', price: '100.15' });
    expect(await desk.order('A')).toMatchObject({ heldQuantity: '5', hedgeQuantity: '5' });
  });

  it('carries a fill that is too small to hedge, by contract size', async () => {
    const desk = await flatMarket({}, { contractSize: 10 });
    await desk.submit(arbitrage({ clip: 15 }, { quantity: 30 }));
    await market(desk, 100, 100.2);
    expect(trades(desk)).toEqual(['buy 15 ABC', 'sell 1 PERP', 'buy 15 ABC', 'sell 2 PERP']);
    await market(desk, 100.3, 100.2);
    expect((await desk.order('A')).realizedPnl).toBe('7.8');
  });

  it('leaves no contract short against spot that is too small to sell', async () => {
    const desk = await flatMarket({ minQuantity: 5 }, { contractSize: 10 });
    await desk.submit(arbitrage({ clip: 30, timeoutSeconds: 5 }, { quantity: 30 }));
    await market(desk, 100, 100.2);
    await quote(desk, 100.3, 100.32, 29);
    await desk.advance(5);
    expect(await desk.order('A')).toMatchObject({ state: 'Placed', heldQuantity: '1', hedgeQuantity: '0' });
  });

  it('hedges in an inverse contract, and counts its profit in the quote currency', async () => {
    const desk = await flatMarket({}, { contractSize: 10, inverse: true });
    await desk.submit(arbitrage({ clip: 2 }));
    await market(desk, 100, 125);
    await market(desk, 100, 99.98);
    expect(trades(desk)).toEqual(['buy 2 ABC', 'sell 25 PERP', 'sell 2 ABC', 'buy 25 PERP']);
    // 250 / 100 − 250 / 125 = half a coin at 100, less the spread on the spot.
    expect(await desk.order('A')).toMatchObject({ state: 'Placed', realizedPnl: '49.96' });
  });

  it('lists a bounded number of positions, and its profit stays exact', async () => {
    const desk = await flatMarket();
    await desk.submit(arbitrage({ hedge: false }, { quantity: 50 }));
    await market(desk, 100, 100.2);
    await market(desk, 100.3, 100.2);
    const order = await desk.order('A');
    expect([order.realizedPnl, order.positions!.length]).toEqual(['14', 20]);
  });

  it('warns when fees would eat the edge', async () => {
    const desk = await flatMarket({ takerFeeBps: 4 }, { takerFeeBps: 2 });
    expect(await desk.submit(arbitrage())).toMatchObject({ warnings: [expect.stringContaining('12 bps')] });
  });

  it.each([
    [arbitrage({}, { side: 'sell' }), 'side'],
    [arbitrage({ exitBasis: 0.001 }), 'algo.entryBasis'],
    [arbitrage({ future: { ...future, symbol: 'NOPE' } }), 'algo.future'],
    [arbitrage({ future: { ...future, symbol: 'ABC' } }), 'algo.future'],
    [arbitrage(), 'algo.clip'],
  ])('refuses order %#, naming the field', async (order, field) => {
    const desk = await flatMarket({}, { minNotional: 150 });
    expect(await desk.submit(order)).toMatchObject({ error: { field } });
  });
});
