import { fromIso, MINUTE, SECOND, toIso, type AlertEvent } from '@tranche/contracts';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ActorRig } from '../../../../test/support/actor-rig';
import { fixOrder } from '../../../../test/support/fix-log';
import { flowKind } from './flow-actor';
import { parseMonitoring, type MonitoringOperation } from './operations';
import { createQuotesKind } from './quotes-actor';

const OPEN = fromIso('2026-03-02T14:30:00Z');
const NOW = OPEN + 600 * MINUTE;
const SECTORS = { sectors: [{ name: 'Energy', symbols: ['XOM'], maxOrders: Array(390).fill(1) }] };

function open(kind = flowKind as never) {
  const rig = new ActorRig<unknown, AlertEvent>(kind, 'all', OPEN);
  function call(name: MonitoringOperation, body: object = {}) {
    const parsed = parseMonitoring(name, body, NOW);
    return parsed.ok ? rig.receive(parsed.message) : parsed;
  }
  return { rig, call };
}

/** Runs the requests once straight, and once with a restart and a retry wherever they are marked. */
function compare(
  kind: unknown,
  requests: { name: MonitoringOperation; body: object; restarts: boolean }[],
  read: MonitoringOperation,
) {
  const [straight, shaken] = [open(kind as never), open(kind as never)];
  requests.forEach(({ name, body, restarts }, index) => {
    const named = { ...body, requestId: `r${index}` };
    const reply = straight.call(name, named);
    expect(shaken.call(name, named)).toEqual(reply);
    if (!restarts) return;
    shaken.rig.restart();
    expect(shaken.call(name, named)).toEqual(reply);
  });
  expect(shaken.rig.events).toEqual(straight.rig.events);
  expect(shaken.call(read)).toEqual(straight.call(read));
  return straight.rig.events.length;
}

test('restarts and retries change no limit alert', () => {
  const price = fc.integer({ min: 0, max: 20 });
  const step = fc.record({
    exchange: fc.constantFrom('N', 'P'),
    bid: price,
    ask: price,
    restarts: fc.boolean(),
    kind: fc.nat(5),
  });
  let alerts = 0;
  const property = fc.property(fc.array(step, { minLength: 20, maxLength: 40 }), (steps) => {
    const requests = steps.map(({ kind, restarts, exchange, bid, ask }, index) => {
      const at = { time: toIso(OPEN + index), symbol: 'A/B' };
      const limits = [{ symbol: 'A/B', bidHighTrigger: bid, bidHighReset: ask, askLowTrigger: ask }];
      if (kind === 0) return { name: 'limits.set' as const, body: { limits }, restarts };
      if (kind === 1)
        return { name: 'monitor.trades' as const, body: { trades: [{ ...at, price: bid, size: ask }] }, restarts };
      return {
        name: 'monitor.quotes' as const,
        body: { quotes: [{ ...at, exchange, bid, ask, bidSize: 1, askSize: 1 }] },
        restarts,
      };
    });
    alerts += compare(createQuotesKind([]), requests, 'monitor.nbbo');
  });
  fc.assert(property, { seed: 6, numRuns: 40 });
  expect(alerts).toBeGreaterThan(40);
});

test('restarts and retries change no count, and a resend is still known', () => {
  const step = fc.record({
    seconds: fc.integer({ min: -20, max: 40 }),
    id: fc.nat(8),
    isResend: fc.boolean(),
    restarts: fc.boolean(),
  });
  let alerts = 0;
  const property = fc.property(fc.array(step, { minLength: 12, maxLength: 20 }), (steps) => {
    let time = OPEN;
    const batches = steps.map(({ seconds, id, isResend, restarts }) => {
      const log = fixOrder(toIso((time += seconds * SECOND)), 'XOM', { 11: id, 43: isResend ? 'Y' : 'N' });
      return { name: 'monitor.fix' as const, body: { log }, restarts };
    });
    alerts += compare(
      flowKind,
      [{ name: 'monitor.sectors', body: SECTORS, restarts: true }, ...batches],
      'monitor.activity',
    );
  });
  fc.assert(property, { seed: 6, numRuns: 10 });
  expect(alerts).toBeGreaterThan(5);
});

test('an order after the close ends the last minute, and one from the future ends nothing', () => {
  const { rig, call } = open();
  const twice = (time: string) => ({ log: fixOrder(time, 'XOM') + fixOrder(time, 'XOM') });
  expect(call('monitor.fix', twice('2026-03-02T20:59:00Z'))).toMatchObject({ error: { code: 'invalid_state' } });
  call('monitor.sectors', SECTORS);
  call('monitor.fix', twice('2026-03-02T20:59:00Z'));
  expect(call('monitor.fix', twice('2062-03-02T15:00:00Z'))).toEqual({ ok: true, counted: 0, leftOut: { future: 2 } });
  expect(rig.events).toEqual([]);
  call('monitor.fix', twice('2026-03-02T21:00:01Z'));
  expect(rig.events).toMatchObject([{ code: 'order_flow', details: { timeslice: 389, orderCount: 2, source: 'fix' } }]);
});

test('our own orders count once, in whatever order their shards send them', () => {
  const { rig, call } = open();
  call('monitor.sectors', { ...SECTORS, ownOrders: true });
  const send = (shard: string, position: number, time: number) =>
    rig.receive({ type: 'own', shard, batch: [{ position, index: 0, order: [time, 'XOM', '5', 0, false] }] });
  send('orders-0', 1, OPEN);
  send('orders-0', 9, OPEN + MINUTE);
  rig.restart();
  send('orders-0', 1, OPEN);
  send('orders-1', 8, OPEN + 59 * SECOND);
  rig.runThrough(OPEN + 3 * MINUTE);
  expect(rig.events).toMatchObject([{ details: { timeslice: 0, orderCount: 2, totalShares: '10', source: 'own' } }]);
});

test('a table with one wrong row changes nothing', () => {
  const { call } = open(createQuotesKind([]) as never);
  const limits = [
    { symbol: 'A', bidHighTrigger: 5 },
    { symbol: 'B', bidHighTrigger: 5, bidHighReset: 6 },
  ];
  expect(call('limits.set', { limits })).toMatchObject({ error: { field: 'limits.1.bidHighReset' } });
  expect(call('limits.list')).toEqual({ ok: true, limits: [] });
});
