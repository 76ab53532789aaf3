import { expect, it } from 'vitest';
import { figureText } from './figures';

it.each([
  ['-12345678901234567890.123456', 'exact', '-12,345,678,901,234,567,890.123456'],
  ['1234.567', 'amount', '1,234.57'],
  ['-0.0000123456', 'amount', '-0.0000123'],
  ['0.0000123456789', 'price', '0.000012345679'],
  ['1', 'bps', '+1.00'],
  ['-0.0001', 'bps', '0.00'],
  ['0.99999', 'percent', '99.9%'],
  ['0.29', 'percent', '29%'],
  [null, 'bps', '–'],
] as const)('writes %s, as %s, as %s', (value, figure, text) => {
  expect(figureText(value, figure)).toBe(text);
});
