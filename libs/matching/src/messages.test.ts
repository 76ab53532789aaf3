import { SECOND, type ChildOrder } from '@tranche/contracts';
import { expect, test } from 'vitest';
import { simulatorRig, START, type RigOptions } from '../../../test/support/simulator-rig';

function offering(options?: RigOptions) {
  const rig = simulatorRig(options);
  rig.book([], [[10, 1_000]]);
  return rig;
}

test.each<[Partial<ChildOrder>, string]>([
  [{ price: '10.005' }, 'price 10.005 is not a positive multiple of the tick size, 0.01'],
  [{ price: '0' }, 'price 0 is not a positive multiple'],
  [{ quantity: '10.5' }, 'quantity 10.5 is not a positive multiple of the lot size, 1'],
  [{ quantity: '1000000000000000' }, "lower the instrument's quantityDecimals"],
  [{ quantity: '4' }, 'quantity 4 is under the minimum of 5'],
  [{ quantity: '6' }, 'notional 60 is under the minimum of 70'],
  [{ sendBy: START - 1 }, 'after its send-by time'],
])('rejects %o', (change, reason) => {
  const rig = offering({ instrument: { minQuantity: 5, minNotional: 70 } });
  rig.send('a', 'buy', 10, 10, change);
  expect(rig.report('a')).toMatchObject({ status: 'rejected', reason: expect.stringContaining(reason) });
});

test('rejects before the first book and after the last event', () => {
  const rig = simulatorRig({ dataEndsAt: START });
  rig.send('before', 'buy', 1, 10);
  rig.book([], [[10, 5]]);
  rig.send('last', 'buy', 1, 10);
  rig.wait(1);
  rig.send('after', 'buy', 1, 10);
  expect(rig.report('before')?.reason).toContain('no book yet');
  expect(rig.report('after')?.reason).toContain('has ended');
  expect(rig.fills()).toEqual(['last 1@10 taker']);
});

test.each([0, 100])('a repeated child fills once, however late, with %i ms of latency', (latencyMs) => {
  const rig = offering({ simulator: { latencyMs } });
  const child = rig.send('a', 'buy', 10, 10);
  for (const seconds of [0, 1, 28.95, 5, 60]) {
    rig.wait(seconds);
    rig.venue.receive({ type: 'child', child });
  }
  rig.wait(1);
  expect(rig.fills()).toEqual(['a 10@10 taker']);
});

test('a cancel that overtakes its child closes the id', () => {
  const rig = offering();
  rig.cancel('a');
  rig.send('a', 'buy', 10, 10);
  expect(rig.venue.sent).toMatchObject([{ message: { status: 'cancelled', filledQuantity: '0' } }]);
});

test('a child fills while its cancel is on the way', () => {
  const rig = offering({ simulator: { latencyMs: 250 } });
  rig.send('a', 'buy', 10, 9);
  rig.wait(1);
  rig.cancel('a');
  rig.trade(9, 4);
  rig.wait(1);
  expect(rig.report('a')).toMatchObject({ status: 'cancelled', filledQuantity: '4', time: START + 1.25 * SECOND });
});

test('keeps a last report until its order has stored it, then forgets the child', () => {
  const rig = offering();
  rig.send('a', 'buy', 10, 10);
  rig.venue.sending.add('a');
  rig.wait(600);
  rig.cancel('a');
  expect(rig.report('a')).toMatchObject({ status: 'filled', filledQuantity: '10' });
  rig.venue.sending.clear();
  rig.wait(60);
  expect(rig.venue.rows.has('child a')).toBe(false);
  expect(rig.venue.actor.deadline).toBe(Infinity);
});

test('answers a late cancel and a poll with the last report, and a poll of an unseen child not at all', () => {
  const rig = offering();
  rig.send('a', 'buy', 10, 10);
  rig.cancel('a');
  for (const childId of ['a', 'unseen']) rig.venue.receive({ type: 'poll', childId, parentId: 'P' });
  const [first, ...later] = rig.venue.sent.map(({ message }) => message);
  expect(later).toEqual([{ ...first, reason: 'cancel rejected: already filled' }, first]);
});

test('sweeps a large number of closed children in several steps', () => {
  const rig = offering();
  for (let index = 0; index < 2_500; index++) rig.cancel(`c${index}`);
  rig.wait(40);
  expect(rig.venue.rows.size).toBe(500);
  rig.wait(1);
  expect(rig.venue.rows.size).toBe(0);
});

test('trades from the effective time up to, and not at, the expiry', () => {
  const rig = offering();
  rig.send('a', 'buy', 10, 9, { effectiveAt: START + SECOND, expiresAt: START + 2 * SECOND });
  rig.trade(9, 1);
  rig.wait(1);
  rig.trade(9, 2);
  rig.venue.time += SECOND;
  rig.trade(9, 3);
  expect(rig.report('a')).toMatchObject({ status: 'expired', filledQuantity: '2' });
});

test('never stamps a fill before its child was sent', () => {
  const rig = offering();
  rig.send('a', 'buy', 1, 10, { sentAt: START + 5 });
  expect(rig.report('a')).toMatchObject({ time: START + 5, fills: [{ time: START + 5 }] });
});

test('a kill ends and refuses the children of its portfolio and generation only', () => {
  const rig = offering();
  rig.send('resting', 'buy', 1, 9);
  rig.send('other', 'buy', 1, 9, { portfolio: 'other' });
  rig.killed.add('default');
  rig.venue.receive({ type: 'killed' });
  rig.send('late', 'buy', 1, 9);
  rig.send('newer', 'buy', 1, 9, { generation: 1 });
  const statuses = ['resting', 'other', 'late', 'newer'].map((id) => rig.report(id)?.status);
  expect(statuses).toEqual(['cancelled', 'working', 'rejected', 'working']);
});

test('takes a burst that was sent at a lawful rate, and stops a runaway order across a restart', () => {
  const rig = offering({ risk: { maxChildrenPerSecond: 2 } });
  for (let index = 0; index < 20; index++)
    rig.send(`ok${index}`, 'buy', 1, 10, { sentAt: START - (index * SECOND) / 2 });
  expect(rig.fills()).toHaveLength(20);
  for (let index = 0; index < 5; index++) {
    rig.venue.restart();
    rig.send(`fast${index}`, 'buy', 1, 10, { parentId: 'Q' });
  }
  expect(rig.fills()).toHaveLength(24);
  expect(rig.report('fast4')?.reason).toContain('maxChildrenPerSecond is 2');
});

test('after a step that threw, every child is closed and an alert is raised', () => {
  const rig = offering({ simulator: { latencyMs: 100 } });
  rig.send('resting', 'buy', 1, 9);
  rig.wait(1);
  rig.send('flying', 'buy', 1, 10);
  rig.venue.fail('broken');
  rig.wait(1);
  expect([rig.report('resting')?.status, rig.report('flying')?.status]).toEqual(['cancelled', 'cancelled']);
  expect(rig.venue.events).toMatchObject([{ type: 'alert', code: 'step_failed' }]);
});
