import { openDesk } from '@tranche/testing';
import { expect, test } from 'vitest';

const instruments = [{ venue: 'sim', symbol: 'ABC', tickSize: '0.01', lotSize: '1', minNotional: '100' }];
const order = { side: 'buy', peg: 'bid', durationSeconds: 600, algo: { type: 'direct' } } as const;

test('a late copy of a refused submit or amendment is refused again after the price has moved', async () => {
  const desk = await openDesk({ instruments });
  await desk.book({ bids: [[9, 100]], asks: [[9.02, 100]] });
  await desk.submit({ ...order, id: 'A', quantity: 20 });
  const tooSmall = async (requestId: string) => [
    await desk.submit({ ...order, id: 'B', quantity: 10, requestId }),
    await desk.amend('A', { quantity: 10, requestId }),
  ];
  const refusals = await tooSmall('first');
  expect(refusals).toMatchObject([{ ok: false }, { ok: false }]);
  await desk.book({ bids: [[11, 100]], asks: [[11.02, 100]] });
  expect(await tooSmall('first')).toEqual(refusals);
  expect(await tooSmall('second')).toMatchObject([{ ok: true }, { ok: true }]);
});
