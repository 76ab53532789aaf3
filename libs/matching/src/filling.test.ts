import { expect, test, vi } from 'vitest';
import { simulatorRig, type RigOptions } from '../../../test/support/simulator-rig';

function quoted(options?: RigOptions) {
  const rig = simulatorRig(options);
  // prettier-ignore
  rig.book([[20, 100], [19.99, 57]], [[20.02, 100], [20.03, 40]], 20, 1_000);
  return rig;
}

test('takes an exact share of each level at its price, in one report', () => {
  const rig = quoted({ simulator: { bookRatio: '0.29' } });
  rig.send('a', 'sell', 60, 19.99);
  expect(rig.fills()).toEqual(['a 29@20 taker', 'a 16@19.99 taker']);
  expect(rig.venue.sent).toMatchObject([
    { to: 'order/P', slot: 'a', message: { version: 1, status: 'working', filledNotional: '899.84' } },
  ]);
});

test('fok takes all or nothing, and ioc what is there', () => {
  const rig = quoted();
  rig.send('fok', 'buy', 141, 20.03, { timeInForce: 'fok' });
  rig.send('ioc', 'buy', 141, 20.03, { timeInForce: 'ioc' });
  expect(rig.report('fok')).toMatchObject({ status: 'cancelled', filledQuantity: '0' });
  expect(rig.report('ioc')).toMatchObject({ status: 'cancelled', filledQuantity: '140' });
});

test('only size added to a level is fresh', () => {
  const rig = quoted();
  rig.send('a', 'buy', 100, 20.02);
  rig.send('b', 'buy', 100, 20.02);
  for (const size of [100, 70, 95]) rig.book([[20, 100]], [[20.02, size]]);
  expect(rig.fills()).toEqual(['a 100@20.02 taker', 'b 25@20.02 maker']);
});

test('a gap in the feed neither shortens a queue nor refills a level', () => {
  const rig = quoted();
  rig.send('taker', 'buy', 150, 20.02);
  rig.send('queued', 'sell', 50, 20.03);
  rig.book([], []);
  // prettier-ignore
  rig.book([[20, 100]], [[20.02, 100], [20.03, 40]]);
  rig.trade(20.03, 40, 1);
  expect(rig.fills()).toEqual(['taker 100@20.02 taker']);
});

test('the queue trades first, shrinks with the book, and ignores buyers', () => {
  const rig = quoted();
  rig.send('a', 'buy', 50, 20);
  rig.trade(20, 30);
  rig.book([[20, 12]], [[20.02, 100]]);
  rig.trade(20, 500, 1);
  rig.trade(20, 15, -1);
  rig.trade(19.5, 7);
  expect(rig.fills()).toEqual(['a 3@20 maker', 'a 7@20 maker']);
});

test('interval matching shares the growth of the volume in whole lots, before the book', () => {
  const rig = quoted({ instrument: { lotSize: 10 }, simulator: { tradeMatching: 'interval', tradeRatio: '0.1' } });
  rig.send('a', 'sell', 100, 20.01);
  rig.trade(20.05, 1_000);
  rig.book([[20.02, 45]], [[20.03, 10]], 20.03, 1_390);
  expect(rig.fills()).toEqual(['a 30@20.01 maker', 'a 40@20.01 maker']);
});

test('a post-only child never takes', () => {
  const rig = quoted();
  rig.send('a', 'buy', 1, 20.02, { postOnly: true });
  rig.send('b', 'buy', 1, 20.01, { postOnly: true });
  expect([rig.report('a')?.status, rig.report('b')?.status]).toEqual(['rejected', 'working']);
});

test('a child takes what is queued ahead of our own, and stops there', () => {
  const rig = quoted();
  rig.send('own', 'sell', 10, 20.02);
  rig.send('a', 'buy', 60, 21);
  rig.send('b', 'buy', 60, 21);
  rig.send('c', 'buy', 60, 21);
  expect(rig.fills()).toEqual(['a 60@20.02 taker', 'b 40@20.02 taker']);
  expect(rig.report('b')?.status).toBe('cancelled');
  expect(rig.report('c')).toMatchObject({ status: 'rejected', reason: expect.stringContaining('resting child own') });
});

test('charges fees, rebates and tax on the contract size', () => {
  const instrument = { contractSize: 10, makerFeeBps: -1, sellTaxBps: 5 };
  const rig = quoted({ instrument, simulator: { makerFeeBps: 9, takerFeeBps: 3 } });
  rig.send('sell', 'sell', 10, 20);
  rig.send('buy', 'buy', 10, 19);
  rig.trade(18, 10);
  expect(rig.report('sell')).toMatchObject({ filledNotional: '2000', fees: '1.6', makerQuantity: '0' });
  expect(rig.report('buy')).toMatchObject({ filledNotional: '1900', fees: '-0.19', makerQuantity: '10' });
});

test('an inverse contract pays its fee in the coin', () => {
  const rig = quoted({ instrument: { inverse: true, contractSize: 100, takerFeeBps: 5 } });
  rig.send('a', 'sell', 10, 20);
  expect(rig.report('a')).toMatchObject({ filledNotional: '1000', filledValue: '50', fees: '0.025' });
});

test('nothing fills over lunch, and afterwards the resting child comes first', () => {
  const rig = quoted({ instrument: { calendar: 'cn-a-share' } });
  rig.send('early', 'buy', 10, 19);
  rig.wait(2 * 3_600);
  rig.trade(18, 10);
  rig.book([[18, 10]], [[18.5, 15]]);
  rig.send('lunch', 'buy', 10, 19);
  expect(rig.fills()).toEqual([]);
  expect(rig.report('lunch')?.reason).toBe('the market for ABC on sim is closed');
  rig.wait(1.5 * 3_600);
  rig.send('late', 'buy', 10, 19);
  expect(rig.fills()).toEqual(['early 10@19 maker', 'late 5@18.5 taker']);
});

test('a tick writes only what it changes, however many children rest', () => {
  const rig = quoted({ risk: { maxChildrenPerSecond: 1_000 } });
  expect(rig.isFollowing()).toBe(false);
  for (let index = 0; index < 1_000; index++) rig.send(`c${index}`, 'buy', 1, 20);
  rig.venue.writes = 0;
  rig.book([[20, 300]], [[20.02, 1]]);
  rig.trade(20.01, 5);
  expect(rig.venue.writes).toBe(0);
  rig.book([[20, 30]], [[20.02, 1]]);
  expect(rig.venue.writes).toBe(1);
  rig.trade(19, 1_000);
  expect(rig.isFollowing()).toBe(false);
});

test('a tick that trades away from its children and leaves their queue as it was takes no step', () => {
  const rig = simulatorRig();
  rig.book([[9, 50]], [[10, 50]]);
  rig.send('a', 'buy', 10, 9);
  const steps = vi.spyOn(rig.venue, 'receive');
  rig.trade(9.01, 100);
  rig.book([[9, 60]], [[9.01, 50]]);
  expect(steps).not.toHaveBeenCalled();
  rig.book([[9, 5]], [[9.01, 50]]);
  rig.trade(9, 8);
  expect(rig.fills()).toEqual(['a 3@9 maker']);
});
