import { openDesk } from '@tranche/testing';
import { expect, test } from 'vitest';

const resting = { side: 'buy', quantity: 10, limitPrice: 9.9, durationSeconds: 600, algo: { type: 'direct' } } as const;

async function deskWithTwoPortfolios() {
  const desk = await openDesk();
  await desk.book({ bids: [[9.99, 100]], asks: [[10.01, 100]] });
  await desk.submit({ ...resting, id: 'A', portfolio: 'a' });
  await desk.submit({ ...resting, id: 'B', portfolio: 'b' });
  return desk;
}

test('killing one portfolio cancels its children and leaves the other trading', async () => {
  const desk = await deskWithTwoPortfolios();
  expect(await desk.call('risk.kill', { portfolio: 'a', operator: 'desk-1' })).toMatchObject({
    killSwitch: { engaged: [{ portfolio: 'a', operator: 'desk-1', at: desk.now }], portfolios: ['a', 'b'] },
  });
  await desk.trade({ price: 9.8, quantity: 100 });
  expect(await desk.order('A')).toMatchObject({ state: 'Terminate', filledQuantity: '0', workingQuantity: '0' });
  expect((await desk.order('B')).state).toBe('Placed');
  expect((await desk.portfolio('a')).exposure).toMatchObject({ liveOrders: 0, openNotional: '0' });
});

test('a kill outlasts a restart, and its lift revives no order', async () => {
  const desk = await deskWithTwoPortfolios();
  await desk.call('risk.kill');
  await desk.restart();
  expect(await desk.submit({ ...resting, id: 'C' })).toMatchObject({ error: { code: 'risk_limit' } });
  await desk.call('risk.lift');
  await desk.submit({ ...resting, id: 'C' });
  await desk.trade({ price: 9.8, quantity: 100 });
  expect(desk.fills().map(({ parentId }) => parentId)).toEqual(['C']);
  expect(desk.alerts.map(({ code }) => code)).toEqual(['kill_engaged', 'kill_lifted']);
});

test('a submit that a kill refused stays refused when a copy of it comes after the lift', async () => {
  const desk = await deskWithTwoPortfolios();
  const order = { ...resting, id: 'C', requestId: 'once' };
  await desk.call('risk.kill');
  const refusal = await desk.submit(order);
  await desk.call('risk.lift');
  expect(await desk.submit(order)).toEqual(refusal);
  expect(desk.children('C')).toEqual([]);
});
