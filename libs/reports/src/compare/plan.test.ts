import { expect, it } from 'vitest';
import { fromIso, settingsSchema } from '@tranche/contracts';
import { planComparison } from './plan';

it('moves an order in trading time, so that a start before lunch still has its whole window', () => {
  const stock = { venue: 'sse', symbol: '600519' };
  const instruments = [{ ...stock, tickSize: '0.01', lotSize: '100', calendar: 'cn-a-share' }];
  const [firstBookTime, lastTime] = ['10:30', '14:00'].map((time) => fromIso(`2023-02-02T${time}:00+08:00`));
  const body = { id: 'A', ...stock, side: 'buy', quantity: 100, durationSeconds: 1800, algo: { type: 'direct' } };
  const input = {
    setup: { ...settingsSchema.parse({ instruments }), dataEndsAt: [lastTime] },
    commands: [{ name: 'submit', body }],
    data: { firstBookTime, lastTime },
  };
  const windows = planComparison(input, 3).trials.map(({ request }) => [request.startTime, request.endTime]);
  expect(windows.map((window) => window.map((time) => time.slice(11, 16)).join('-'))).toEqual([
    '02:30-03:00',
    '03:15-05:15',
    '05:30-06:00',
  ]);
});
