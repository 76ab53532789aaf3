import { openDesk, type Desk, type DeskOptions } from '@tranche/testing';
import { expect, test } from 'vitest';

const ABC = { venue: 'sim', symbol: 'ABC' };
const direct = { durationSeconds: 600, algo: { type: 'direct' } } as const;
const refusedBy = (text: string) => ({
  ok: false,
  error: { code: 'risk_limit', message: expect.stringContaining(text) },
});

const quote = (desk: Desk, bid: number, ask: number) => desk.book({ bids: [[bid, 1_000]], asks: [[ask, 1_000]] });

async function quotedDesk(options: DeskOptions) {
  const desk = await openDesk(options);
  await quote(desk, 9.99, 10.01);
  return desk;
}

test('an order over the limit is refused and sends nothing; a smaller one may use its id', async () => {
  const desk = await quotedDesk({ risk: { limits: { maxOrderNotional: 500 } } });
  expect(await desk.submit({ ...direct, id: 'A', side: 'buy', quantity: 51 })).toMatchObject(
    refusedBy("maxOrderNotional is 500, and the order's notional would be 510"),
  );
  expect(desk.children()).toEqual([]);
  await desk.submit({ ...direct, id: 'A', side: 'buy', quantity: 50 });
  expect((await desk.portfolio()).positions).toMatchObject([{ quantity: '50', averagePrice: '10.01' }]);
});

test('a resting order uses up the open notional across a restart, until it is terminated', async () => {
  const desk = await quotedDesk({ risk: { portfolios: { growth: { maxOpenNotional: 1_000 } } } });
  const passive = { ...direct, side: 'buy', quantity: 100, limitPrice: 9.9, portfolio: 'growth' } as const;
  await desk.submit({ ...passive, id: 'A' });
  await desk.restart();
  expect(await desk.submit({ ...passive, id: 'B' })).toMatchObject(refusedBy('maxOpenNotional'));
  expect(await desk.amend('A', { quantity: 200 })).toMatchObject(refusedBy('would be 1980'));
  expect(await desk.submit({ ...passive, id: 'C', portfolio: 'value' })).toMatchObject({ ok: true });
  await desk.terminate('A');
  expect(await desk.submit({ ...passive, id: 'B' })).toMatchObject({ ok: true });
});

test('A-shares bought today can be sold tomorrow', async () => {
  const instruments = [{ ...ABC, tickSize: 0.01, lotSize: 100, calendar: 'cn-a-share' as const }];
  const desk = await quotedDesk({ instruments, start: '2026-03-02T10:00:00+08:00' });
  const sell = { ...direct, id: 'S', side: 'sell', quantity: 100 } as const;
  expect(await desk.submit(sell)).toMatchObject(refusedBy('shortable is false'));
  await desk.submit({ ...direct, id: 'B', side: 'buy', quantity: 100 });
  expect(await desk.submit(sell)).toMatchObject(refusedBy('settlementDays is 1'));
  await desk.advance(86_400);
  await quote(desk, 10.51, 10.53);
  await desk.submit(sell);
  expect((await desk.portfolio()).positions).toMatchObject([{ quantity: '0', realizedPnl: '50' }]);
});

test('a daily loss stops a TWAP, lets the trader sell, and a higher limit lets it go on', async () => {
  const desk = await quotedDesk({ risk: { limits: { maxDailyLoss: 50 } } });
  await desk.submit({ id: 'A', side: 'buy', quantity: 300, durationSeconds: 90, algo: { type: 'twap', slices: 3 } });
  await quote(desk, 8.99, 9.01);
  await desk.advance(40);
  expect(desk.alerts).toMatchObject([{ code: 'daily_loss', message: expect.stringContaining('reached 101') }]);
  expect((await desk.order('A')).filledQuantity).toBe('100');
  expect(await desk.submit({ ...direct, id: 'B', side: 'buy', quantity: 1 })).toMatchObject(refusedBy('maxDailyLoss'));
  expect(await desk.submit({ ...direct, id: 'S', side: 'sell', quantity: 100 })).toMatchObject({ ok: true });
  await desk.call('risk.limits', { limits: { maxDailyLoss: 500 } });
  await quote(desk, 8.99, 9.01);
  await desk.advance(49);
  expect((await desk.order('A')).state).toBe('Placed');
});

test('an opening position without a price is valued at the first mid, however late the first order comes', async () => {
  const desk = await quotedDesk({ positions: [{ ...ABC, quantity: 100 }] });
  await quote(desk, 11.99, 12.01);
  expect((await desk.portfolio()).positions).toMatchObject([{ averagePrice: '10', unrealizedPnl: '200' }]);
});

test.each([
  { held: 100, sold: '100', state: 'TimedOut' },
  { held: 500, sold: '112', state: 'Placed' },
])(
  'a notional sell in a falling market sells $sold of $held held, and never goes short',
  async ({ held, sold, state }) => {
    const instruments = [{ ...ABC, tickSize: '0.01', lotSize: '1', shortable: false }];
    const desk = await quotedDesk({ instruments, positions: [{ ...ABC, quantity: held }] });
    await desk.submit({
      id: 'A',
      side: 'sell',
      notional: 1_000,
      durationSeconds: 20,
      algo: { type: 'twap', slices: 2 },
    });
    await quote(desk, 8, 8.02);
    await desk.advance(16);
    if (state === 'TimedOut') expect((await desk.order('A')).waitingFor).toContain('a risk limit');
    await desk.advance(4);
    expect(await desk.order('A')).toMatchObject({ state, filledQuantity: sold });
  },
);
