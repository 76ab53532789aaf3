import fc from 'fast-check';
import { expect, test } from 'vitest';
import { leg, portfolioRig } from '../../../../test/support/portfolio-rig';

test('a bust leaves the position as if the trade had never been', () => {
  const rig = portfolioRig();
  rig.fill('a', 'buy', 10, 100, 1);
  rig.fill('b', 'buy', 10, 120, 1);
  rig.fill('b', 'buy', 0, 0, 0);
  expect(rig.position()).toMatchObject({ quantity: '10', averagePrice: '10', realizedPnl: '0', fees: '1' });
});

test('a corrected price changes the cost of what is held, and the profit on what is not', () => {
  const rig = portfolioRig();
  rig.fill('a', 'buy', 10, 100);
  rig.fill('a', 'buy', 10, 90);
  expect(rig.position()).toMatchObject({ averagePrice: '9', realizedPnl: '0' });
  rig.fill('b', 'sell', 10, 110);
  rig.fill('b', 'sell', 10, 105);
  expect(rig.position()).toMatchObject({ quantity: '0', realizedPnl: '15' });
});

test('a correction to an order that it has forgotten books only the difference', () => {
  const rig = portfolioRig({ opening: [{ quantity: 10, averagePrice: 10 }] });
  const counted = [leg('buy', { filled: 10, value: 100 })];
  rig.tell('a', [leg('buy', { filled: 6, value: 60 })], { finished: true, counted });
  expect(rig.position()).toMatchObject({ quantity: '6', averagePrice: '10' });
});

test('after any corrections, quantity and total profit are those of the trades that stand', () => {
  const totals = fc.record({ order: fc.nat(3), filled: fc.nat(20), price: fc.integer({ min: 8, max: 12 }) });
  const property = fc.property(fc.array(totals, { maxLength: 10 }), (changes) => {
    const rig = portfolioRig();
    rig.mid(10);
    const standing = new Map<number, [quantity: number, profit: number]>();
    for (const { order, filled, price } of [{ order: 0, filled: 1, price: 10 }, ...changes]) {
      const quantity = order % 2 === 0 ? filled : -filled;
      rig.fill(`o${order}`, order % 2 === 0 ? 'buy' : 'sell', filled, filled * price);
      standing.set(order, [quantity, quantity * (10 - price)]);
    }
    const sum = (index: 0 | 1) => [...standing.values()].reduce((total, figures) => total + figures[index], 0);
    const { quantity, realizedPnl, unrealizedPnl } = rig.position()!;
    expect(Number(quantity)).toBe(sum(0));
    expect(Number(realizedPnl) + Number(unrealizedPnl)).toBeCloseTo(sum(1), 6);
  });
  fc.assert(property, { seed: 8, numRuns: 200 });
});
