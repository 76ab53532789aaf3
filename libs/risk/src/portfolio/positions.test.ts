import { DAY } from '@tranche/contracts';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { leg, portfolioRig } from '../../../../test/support/portfolio-rig';

test('keeps the average cost, and opens the other way when a sale goes through zero', () => {
  const rig = portfolioRig();
  rig.fill('a', 'buy', 10, 100, 1);
  rig.fill('b', 'buy', 10, 120, 1);
  rig.fill('c', 'sell', 5, 65);
  rig.mid(12);
  expect(rig.position()).toMatchObject({ quantity: '15', averagePrice: '11', realizedPnl: '10', unrealizedPnl: '15' });
  rig.fill('d', 'sell', 20, 280);
  expect(rig.position()).toMatchObject({ quantity: '-5', averagePrice: '14', realizedPnl: '55', netPnl: '63' });
});

test('a closed position has its exact profit, though its average price has no end', () => {
  const rig = portfolioRig();
  rig.fill('a', 'buy', 3, 100);
  for (const id of ['b', 'c', 'd']) rig.fill(id, 'sell', 1, 34);
  expect(rig.position()).toMatchObject({ quantity: '0', averagePrice: null, realizedPnl: '2', unrealizedPnl: '0' });
});

test('an inverse long gains coins as the price rises, and its daily profit is in the quote currency', () => {
  const rig = portfolioRig({ instrument: { inverse: true, contractSize: 100 } });
  rig.fill('a', 'buy', 10, 0.05);
  rig.mid(25_000);
  rig.fill('b', 'sell', 5, 0.02);
  expect(rig.position()).toMatchObject({ averagePrice: '20000', realizedPnl: '0.005', unrealizedPnl: '0.005' });
  expect(rig.show().exposure.dailyPnl).toBe('250');
});

test('an opening position costs its stated prices, or else the first mid', () => {
  const unstated = portfolioRig({ opening: [{ quantity: -10 }] });
  expect(unstated.position()).toMatchObject({ averagePrice: null, unrealizedPnl: null });
  const stated = portfolioRig({ opening: [6, 8].map((averagePrice) => ({ quantity: 5, averagePrice })) });
  for (const rig of [unstated, stated]) [10, 12].forEach(rig.mid);
  expect(unstated.position()).toMatchObject({ averagePrice: '10', unrealizedPnl: '-20' });
  expect(stated.position()).toMatchObject({ quantity: '10', averagePrice: '7', unrealizedPnl: '50' });
});

test('messages in any order, and repeated after the last, count each fill once', () => {
  const orders = fc.array(fc.integer({ min: 1, max: 6 }), { maxLength: 15 });
  fc.assert(
    fc.property(orders, orders, (before, after) => {
      const rig = portfolioRig();
      for (const version of [...before, 5, ...after]) {
        const filled = Math.min(version, 5);
        const legs = [leg('buy', { open: 9 - filled, price: 10, filled, value: 10 * filled, fees: filled })];
        rig.tell('a', legs, { version, finished: version >= 5 });
      }
      expect(rig.show()).toMatchObject({
        exposure: { liveOrders: 0, openNotional: '0' },
        positions: [{ quantity: '5', fees: '5', openBuyQuantity: '0' }],
      });
    }),
    { seed: 3, numRuns: 100 },
  );
});

test('an id that was refused can come again', () => {
  const rig = portfolioRig({ limits: { maxOrderNotional: 100 } });
  expect(rig.ask('a', leg('buy', { open: 11, price: 10 }))).toContain('maxOrderNotional');
  const last = rig.tell('a', [], { finished: true });
  expect(rig.ask('a', leg('buy', { open: 10, price: 10 }))).toBe('granted');
  rig.request(last);
  expect(rig.show().exposure).toMatchObject({ liveOrders: 1, openNotional: '100' });
});

test('a tombstone goes only when it is both old and far from the newest', () => {
  const { portfolio } = portfolioRig();
  const finish = (orderId: string) =>
    portfolio.receive({ type: 'exposure', orderId, version: 1, legs: [], finished: true });
  finish('first');
  portfolio.time += 30 * DAY;
  for (let index = 0; index < 9_999; index++) finish(`o${index}`);
  expect(portfolio.rows.has('order first')).toBe(true);
  ['x', 'y', 'z'].forEach(finish);
  expect([portfolio.rows.has('order first'), portfolio.rows.size]).toEqual([false, 10_002]);
});

test('registers once, and not for being looked at', () => {
  const rig = portfolioRig();
  rig.show();
  expect(rig.portfolio.writes).toBe(0);
  for (const id of ['a', 'b']) rig.fill(id, 'buy', 1, 10);
  expect(rig.portfolio.sent.map(({ message }) => message)).toEqual([{ type: 'register', portfolio: 'default' }]);
});
