import { TapeWriter } from '@tranche/market';
import { expect, test } from 'vitest';
import { Backlog } from './backlog';

const trade = (time: number) => new TapeWriter().trade({ time, instrument: 0, price: 1, quantity: 1 }).take();

test('gives every event once and in order, in cuts that fit a message', () => {
  const backlog = new Backlog();
  for (let time = 0; time < 10_000; time++) backlog.add(trade(time), 0);
  const first = backlog.read(1)!;
  const second = backlog.read(first.next)!;
  expect(first.tape.byteLength).toBeLessThanOrEqual(2 ** 19);
  expect([...first.tape, ...second.tape].filter((_, cell) => cell % 8 === 1)).toEqual([...Array(10_000).keys()]);
  expect(backlog.read(second.next)).toEqual({ from: backlog.end, tape: new Float64Array(0), next: backlog.end });
});

test('forgets what is old, and what is too much', () => {
  const backlog = new Backlog();
  for (const now of [0, 1_000, 2_500]) backlog.add(trade(now), now);
  expect([backlog.read(1), backlog.read(2)?.tape.length]).toEqual([undefined, 16]);
  const tape = trade(0);
  for (let count = 0; count < 125_000; count++) backlog.add(tape, 2_500);
  expect([backlog.read(3), backlog.read(4)?.from]).toEqual([undefined, 4]);
});
