import { expect, test } from 'vitest';
import { Effects } from './effects';

test.each([2, 20])('of %i rows, one that a step changes twice is journalled once, with its last value', (count) => {
  const effects = new Effects(0, new Map());
  for (let index = 0; index < count; index++) effects.put(`row ${index}`, index);
  effects.remove('row 0');
  expect(effects.rows).toHaveLength(count);
  expect(effects.rows).toContainEqual(['row 0', null]);
});
