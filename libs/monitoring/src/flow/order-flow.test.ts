import { fromIso, type CalendarName } from '@tranche/contracts';
import { calendarOf } from '@tranche/market';
import { expect, test } from 'vitest';
import type { MinuteCounts } from './minute';
import { NormLearner } from './norm-learner';
import { flowAlerts, OrderFlow } from './order-flow';
import { IDS_REMEMBERED, RecentIds } from './recent-ids';
import { SectorIndex } from './sectors';

const index = new SectorIndex([
  { name: 'Energy', symbols: ['XOM', 'BRK.B'], maxOrders: [1, 5, null] },
  { name: 'Tech', symbols: ['IBM'], maxOrders: [] },
]);

function open(calendar: CalendarName = 'us-equity') {
  const closed: MinuteCounts[] = [];
  const flow = new OrderFlow({
    index,
    calendar: calendarOf(calendar),
    isInOrder: true,
    onClosed: (it) => closed.push(it),
  });
  const take = (time: string, symbol = 'XOM', fields = {}) =>
    flow.take({
      time: fromIso(time.includes('T') ? time : `2026-03-02T${time}Z`),
      symbol,
      quantity: '100',
      id: 0,
      isResend: false,
      ...fields,
    });
  return { flow, closed, take, alerts: () => closed.flatMap((minute) => flowAlerts(minute, index)) };
}

test.each([
  ['us-equity', '2026-03-06T14:30:00Z', '2026-03-06', 0],
  ['us-equity', '2026-03-09T13:30:00Z', '2026-03-09', 0],
  ['us-equity', '2026-03-09T19:59:59Z', '2026-03-09', 389],
  ['us-equity', '2026-10-30T13:30:00Z', '2026-10-30', 0],
  ['us-equity', '2026-11-02T20:59:59Z', '2026-11-02', 389],
  ['cn-a-share', '2026-03-02T05:00:00Z', '2026-03-02', 120],
  ['24x7', '2026-03-08T23:59:00Z', '2026-03-08', 1439],
] as const)('on %s, %s is on %s in timeslice %i', (calendar, time, date, timeslice) => {
  const { flow, closed, take } = open(calendar);
  take(time);
  flow.closeBefore(Infinity);
  expect(closed).toMatchObject([{ date, timeslice }]);
});

test("a later minute's first order closes the open one, which is held to its own norm", () => {
  const { flow, take, alerts } = open();
  for (const time of ['14:30:01', '14:30:57']) take(time);
  expect(alerts()).toEqual([]);
  for (const time of ['14:31:01', '14:31:02', '14:32:00', '14:32:01']) take(time);
  for (let count = 0; count < 9; count++) take('14:32:02', 'IBM');
  flow.closeBefore(Infinity);
  expect(alerts()).toEqual([
    { sector: 'Energy', date: '2026-03-02', timeslice: 0, orderCount: 2, totalShares: '200', maxOrders: 1 },
  ]);
});

test('what is not counted is reported by its reason', () => {
  const { flow, take } = open();
  take('14:30:00', 'XOM', { id: 7 });
  take('14:31:00', 'XOM', { id: 7, isResend: true });
  take('14:30:01', 'brk-b', { id: 8, isResend: true });
  take('21:00:00');
  take('14:29:59');
  take('14:35:00', '__proto__');
  take('14:33:00');
  expect(flow.state).toMatchObject({
    counted: 2,
    leftOut: { resent: 1, outsideDay: 2, unknownSymbol: 1, late: 1 },
    unknownSymbols: ['__proto__'],
  });
});

test('shares are summed exactly', () => {
  const { flow, take } = open();
  for (const quantity of ['0.1', '0.2', '9007199254740991', '2']) take('14:30:00', 'XOM', { quantity });
  expect(flow.state.open[0]!.sectors[0]!.totalShares).toBe('9007199254740993.3');
});

test('the latest ids are remembered, and older ones give way', () => {
  const ids = new RecentIds();
  const last = 2.5 * IDS_REMEMBERED;
  for (let id = 1; id <= last; id++) ids.add(id);
  expect([last, last - IDS_REMEMBERED, 1, last + 1].map((id) => ids.has(id))).toEqual([true, true, false, false]);
});

test('a norm is the mean and three sample deviations, with a quiet day as 0', () => {
  const learner = new NormLearner();
  const add = (date: string, timeslice: number, orderCount: number) =>
    learner.add({ start: 0, date, timeslice, sectors: [{ sector: 'Energy', orderCount, totalShares: '0' }] });
  [10, 20, 30].forEach((count, day) => add(`day ${day}`, 0, count));
  add('day 0', 7, 3);
  // 20 + 3 × 10, and 1 + 3 × √3.
  expect(learner.norms()).toEqual([
    { sector: 'Energy', timeslice: 0, maxOrders: 50 },
    { sector: 'Energy', timeslice: 7, maxOrders: 6 },
  ]);
});
