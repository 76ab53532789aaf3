import { TRADE_SIZE } from '@tranche/contracts';
import { TapeWriter } from '@tranche/market';
import { expect, test } from 'vitest';
import { TapeCursor } from './tape-cursor';

function tapeAt(...times: number[]) {
  const writer = new TapeWriter();
  for (const time of times) writer.trade({ time, instrument: 0, price: 1, quantity: 1 });
  return writer.take();
}

test('numbers its cuts across tapes, whether they end at a time, at a limit or with the tape', async () => {
  const cursor = new TapeCursor([tapeAt(1, 2, 3), tapeAt(), tapeAt(4, 5, 6, 7), tapeAt(8, 9)]);
  const limits: Parameters<TapeCursor['cut']>[] = [
    [1],
    [Infinity],
    [Infinity, Infinity, 2],
    [Infinity, 1],
    [9],
    [Infinity],
  ];
  const cuts: string[] = [];
  for (const limit of limits) {
    await cursor.nextTime();
    const { from, tape } = cursor.cut(...limit);
    cuts.push(`${from}+${tape.length / TRADE_SIZE}`);
  }
  expect(cuts).toEqual(['0+1', '1+2', '3+2', '5+1', '6+1', '7+2']);
  expect([cursor.events, await cursor.nextTime(), cursor.events]).toEqual([9, Infinity, 9]);
});
