import { expect, test } from 'vitest';
import { typedNumber, typedTime } from './typed';

test('takes thousands as the console prints them, and leaves a decimal comma to be refused', () => {
  expect(['1,000', '12,345,678.5', '1,5', '0,100', '10,00', '1e3'].map(typedNumber)).toEqual([
    ...['1000', '12345678.5'],
    ...['1,5', '0,100', '10,00', '1e3'],
  ]);
});

test.each([
  ['9:30', '2026-03-02T09:30:00Z'],
  ['14:45:10.5', '2026-03-02T14:45:10.5Z'],
  ['2026-03-03 14:45', '2026-03-03T14:45:00Z'],
  ['2026-03-03T14:45:00+08:00', '2026-03-03T14:45:00+08:00'],
  ['noon', 'noon'],
])('reads the time %s', (typed, sent) => expect(typedTime(typed, '2026-03-02')).toBe(sent));
