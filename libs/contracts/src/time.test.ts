import fc from 'fast-check';
import { expect, test } from 'vitest';
import { fromIso, toIso } from './time';

test('a time prints as Date prints it, with microseconds where there are any, and reads back', () => {
  const times = fc.tuple(fc.integer({ min: 0, max: 7e12 }), fc.oneof(fc.constant(0), fc.integer({ min: 1, max: 999 })));
  fc.assert(
    fc.property(times, ([millis, micros]) => {
      const expected = new Date(millis).toISOString().replace('Z', `${micros ? String(micros).padStart(3, '0') : ''}Z`);
      expect([toIso(millis * 1_000 + micros), fromIso(expected)]).toEqual([expected, millis * 1_000 + micros]);
    }),
    { seed: 1, numRuns: 2_000, examples: [[[1_772_445_599_999, 999]], [[1_772_445_600_000, 0]], [[0, 1]]] },
  );
});
