import { expect, it } from 'vitest';
import { revive, store } from './storable';

it("a factor's state comes back from JSON as it was", () => {
  const state = {
    numbers: [NaN, Infinity, -Infinity, 0.1 + 0.2],
    words: [['Map'], ['{'], 'NaN', "'", 'undefined', ''],
    nothing: [null, undefined, false],
    orders: new Map<unknown, unknown>([
      [7, [1, 2]],
      ['7', { big: new Map() }],
    ]),
    ['__proto__']: { own: true },
  };
  expect(revive(JSON.parse(JSON.stringify(store(state))))).toStrictEqual(state);
});
