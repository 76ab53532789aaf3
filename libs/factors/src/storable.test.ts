import { expect, it } from 'vitest';
import { layoutOf, revive, store } from './storable';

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

it.each([
  ['the keys of its layout', { side: { sum: 2.5, seen: ['='] }, last: 1 }, false],
  ['a key fewer', { side: { sum: 2.5 } }, false],
  ['a key more', { side: { sum: 2.5, seen: [], low: 1 }, last: 1 }, true],
  ['its keys in another order', { last: 1, side: { sum: 2.5, seen: [] } }, true],
  ['another kind of value', { side: new Map([[1, { sum: 2 }]]), last: 1 }, true],
])('a window with %s comes back as it was', (_case, window, spellsKeys) => {
  const layout = layoutOf({ side: { sum: 0, seen: [] }, last: NaN });
  const text = JSON.stringify(store(window, layout));
  expect(JSON.stringify(revive(JSON.parse(text), layout))).toBe(JSON.stringify(window));
  expect(revive(JSON.parse(text), layout)).toStrictEqual(window);
  expect(text.includes('sum')).toBe(spellsKeys);
});
