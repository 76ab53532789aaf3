import { expect, it } from 'vitest';
import { unscale, unscaledText } from './instrument';

it('a scaled integer is spelt as its decimal is', () => {
  for (const scaled of [0, 1, -1, 10, 1_200, -1_050, 99_815_000, Number.MAX_SAFE_INTEGER])
    for (const decimals of [0, 1, 2, 3, 8, 18])
      expect(unscaledText(scaled, decimals)).toBe(unscale(scaled, decimals).toFixed());
});
