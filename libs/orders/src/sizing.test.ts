import { Decimal } from '@tranche/contracts';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { fitChild } from './sizing';

function fit(wanted: number, available: number, minimum: number, ceiling?: number) {
  const cap = ceiling === undefined ? undefined : new Decimal(ceiling);
  return fitChild(new Decimal(wanted), new Decimal(available), new Decimal(minimum), cap)?.toNumber();
}

describe('fitting a child', () => {
  it('takes a small tail along, or under a ceiling leaves one that can be sent', () => {
    expect([fit(20, 30, 5), fit(20, 23, 5), fit(20, 23, 5, 20), fit(6, 8, 5, 6)]).toEqual([20, 23, 18, undefined]);
  });

  it('never passes what is available or the ceiling, and strands nothing', () => {
    const size = fc.integer({ min: -5, max: 40 });
    const holds = fc.property(
      size,
      size,
      fc.integer({ min: 1, max: 10 }),
      size,
      (wanted, available, minimum, ceiling) => {
        const child = fit(wanted, available, minimum, ceiling);
        if (child === undefined) return;
        expect(child).toBeGreaterThanOrEqual(minimum);
        expect(child).toBeLessThanOrEqual(Math.min(available, ceiling));
        expect(child === available || available - child >= minimum).toBe(true);
      },
    );
    fc.assert(holds, { seed: 1, numRuns: 2000 });
  });
});
