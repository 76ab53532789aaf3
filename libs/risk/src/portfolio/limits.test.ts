import { expect, test } from 'vitest';
import { leg, portfolioRig } from '../../../../test/support/portfolio-rig';

test('order notional counts contract size and fills, and a sell at the market however low its limit', () => {
  const rig = portfolioRig({ instrument: { contractSize: 10 }, limits: { maxOrderNotional: 1_000 } });
  rig.mid(10);
  expect(rig.ask('a', leg('buy', { open: 10, price: 10 }))).toBe('granted');
  const refusal = "maxOrderNotional is 1000, and the order's notional would be 1100";
  expect(rig.ask('a', leg('buy', { open: 5, price: 10, filled: 6, value: 600 }))).toBe(refusal);
  expect(rig.ask('b', leg('sell', { open: 11, price: 0.01 }))).toBe(refusal);
});

test.each(['maxOrderNotional', 'maxPositionNotional', 'maxOpenNotional'])('%s refuses without a price', (name) => {
  expect(portfolioRig({ limits: { [name]: 5 } }).ask('a', leg('buy', { open: 1 }))).toBe(
    `${name} is 5, which cannot be checked: ABC on sim has no price yet`,
  );
});

test('an order that was granted without a price counts once there is one', () => {
  const rig = portfolioRig();
  expect(rig.ask('a', leg('buy', { open: 10 }))).toBe('granted');
  rig.mid(10);
  rig.request({ type: 'limits', limits: { maxOpenNotional: '105' } });
  expect(rig.ask('b', leg('buy', { notional: 10 }))).toBe('maxOpenNotional is 105, and the open notional would be 110');
});

test('the position limit counts live orders on one side, and does not net the other', () => {
  const rig = portfolioRig({ limits: { maxPositionNotional: 1_000 }, opening: [{ quantity: 40 }] });
  rig.mid(10);
  expect(rig.ask('a', leg('buy', { open: 60 }))).toBe('granted');
  expect(rig.ask('b', leg('sell', { open: 140 }))).toBe('granted');
  expect(rig.ask('c', leg('buy', { open: 1 }))).toContain('with live orders would be 1010');
  expect(rig.ask('d', leg('sell', { open: 1 }))).toContain('with live orders would be 1010');
});

test('a portfolio that is over its limits can still reduce, shrink an order and close', () => {
  const rig = portfolioRig({ opening: [{ quantity: 500 }] });
  rig.mid(10);
  rig.ask('old', leg('buy', { open: 50 }));
  rig.request({ type: 'limits', limits: { maxPositionNotional: '1', maxOpenNotional: '1' } });
  expect(rig.ask('old', leg('buy', { open: 20 }))).toBe('granted');
  expect(rig.ask('a', leg('sell', { open: 500 }))).toBe('granted');
  expect(rig.ask('b', leg('sell', { open: 1 }))).toContain('maxPositionNotional');
  expect(rig.ask('c', { ...leg('sell', { open: 1 }), closing: true })).toBe('granted');
});

test('a refused increase leaves the old grant in place, and its repeats get the same answer', () => {
  const rig = portfolioRig({ limits: { maxOpenNotional: 1_000 } });
  rig.ask('a', leg('buy', { open: 80, price: 10 }));
  const asking = rig.tell('a', [leg('buy', { open: 200, price: 10 })], { ask: 2 });
  rig.request({ type: 'limits', limits: { maxOpenNotional: null } });
  rig.request(asking);
  rig.tell('a', [leg('buy', { open: 170, price: 10, filled: 30, value: 300 })], { ask: 2 });
  const [first, ...repeats] = rig.portfolio.sent.slice(2).map(({ message }) => message);
  expect(first).toMatchObject({ ask: 2, refused: { code: 'risk_limit' } });
  expect(repeats).toEqual([first, first]);
  expect(rig.show()).toMatchObject({ exposure: { openNotional: '500' }, positions: [{ quantity: '30' }] });
  expect(rig.show().limits).toEqual({});
});

test("A-shares cannot be sold short, and today's buys wait for tomorrow", () => {
  const rig = portfolioRig({ instrument: { calendar: 'cn-a-share' }, opening: [{ quantity: 100 }] });
  rig.mid(10);
  rig.fill('buy', 'buy', 50, 500);
  expect(rig.ask('a', leg('sell', { open: 100 }))).toBe('granted');
  expect(rig.ask('b', leg('sell', { open: 50 }))).toBe(
    'settlementDays is 1 for ABC on sim, and live orders would sell 150 with 150 held, of which 50 were bought today',
  );
  rig.wait(14 * 3_600);
  expect(rig.ask('c', leg('sell', { open: 50 }))).toBe('granted');
  expect(rig.ask('d', leg('sell', { notional: 5 }))).toBe(
    'shortable is false for ABC on sim, and live orders would sell 151 with 150 held',
  );
});

test('a late repeat of a change of limits does not undo a newer one', () => {
  const rig = portfolioRig();
  const first = { type: 'limits', limits: { maxDailyLoss: '9' }, requestId: '1' };
  rig.request(first);
  rig.request({ type: 'limits', limits: { maxDailyLoss: '5' }, requestId: '2' });
  expect(rig.request(first)?.limits).toEqual({ maxDailyLoss: '5' });
});

function losing() {
  const rig = portfolioRig({ limits: { maxDailyLoss: 100 }, opening: [{ quantity: 100, averagePrice: 50 }] });
  rig.mid(10);
  rig.ask('adds', leg('buy', { open: 5 }));
  rig.ask('reduces', leg('sell', { open: 5 }));
  rig.mid(8.5);
  rig.wait(1);
  return rig;
}

test('the daily loss holds orders that add risk until the day ends, even if the price comes back', () => {
  const rig = losing();
  const reason = "maxDailyLoss is 100, and today's loss reached 150";
  expect([rig.holdOf('adds'), rig.holdOf('reduces')]).toEqual([{ type: 'hold', version: 1, reason }, undefined]);
  rig.mid(10);
  rig.wait(5);
  expect([rig.ask('more', leg('buy', { open: 1 })), rig.ask('less', leg('sell', { open: 95 }))]).toEqual([
    reason,
    'granted',
  ]);
  expect(rig.portfolio.events).toMatchObject([{ code: 'daily_loss' }]);
  rig.portfolio.time += 86_400e6;
  rig.wait(0);
  expect(rig.holdOf('adds')).toEqual({ type: 'hold', version: 2 });
});

test("a message just after midnight does not carry yesterday's loss into the new day", () => {
  const rig = losing();
  rig.portfolio.time += (22 * 3_600 - 1.5) * 1e6;
  rig.wait(0.7);
  expect(rig.ask('new', leg('buy', { open: 1 }))).toBe('granted');
});

test('raising the daily loss limit ends the hold', () => {
  const rig = losing();
  expect(rig.request({ type: 'limits', limits: { maxDailyLoss: '200' } })?.hold).toBeNull();
  expect(rig.holdOf('adds')).toEqual({ type: 'hold', version: 2 });
});

test('fees count as loss, and no timer runs without live orders', () => {
  const rig = portfolioRig({ limits: { maxDailyLoss: 3 } });
  rig.mid(10);
  rig.fill('a', 'buy', 10, 100, 4);
  expect(rig.show().hold).toContain('reached 4');
  expect(rig.portfolio.actor.deadline).toBe(Infinity);
});

test('a hedge that its order had no price to size counts as large as the leg that it hedges', () => {
  const rig = portfolioRig({ limits: { maxOpenNotional: 150 } });
  rig.mid(10);
  rig.tell('a', [leg('buy', { open: 10 }), { ...leg('sell', { open: 0 }), unsized: true }], { ask: 1 });
  expect(rig.portfolio.sent.at(-1)!.message).toMatchObject({ refused: { message: expect.stringContaining('be 200') } });
});
