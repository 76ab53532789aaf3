import { Decimal as OwnDecimal } from 'decimal.js';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { addTo, decimalOf, differenceOf, textOf } from './decimal-text';
import { Decimal, roundDownTo, roundUpTo } from './numbers';

const texts = fc
  .tuple(fc.integer({ min: -99_999, max: 99_999 }), fc.integer({ min: -12, max: 9 }))
  .map(([digits, exponent]) => new Decimal(`${digits}e${exponent}`).toFixed());

test('sums and differences of text are those of decimals parsed afresh', () => {
  const property = fc.property(texts, texts, (one, other) => {
    expect(addTo(one, other)).toBe(Decimal.add(one, other).toFixed());
    expect(textOf(differenceOf(addTo(one, decimalOf(other)), other))).toBe(one);
  });
  fc.assert(property, { seed: 1, numRuns: 1_000 });
});

test('zero reads back without a sign', () => {
  expect(decimalOf(textOf(new Decimal(0).neg())).isNegative()).toBe(false);
});

test("a value from a user's own decimal.js does not bring its precision with it", () => {
  const coarse = new (OwnDecimal.clone({ precision: 2 }))('123.45');
  expect(decimalOf(coarse).plus(1).toFixed()).toBe('124.45');
  expect(decimalOf(textOf(coarse)).plus(1).toFixed()).toBe('124.45');
});

test('rounding to a step gives the nearest multiple on that side, whatever the step', () => {
  const steps = fc.constantFrom('1', '0.01', '0.05', '0.25', '100', '10000000', '0.0000001', '0.00000001', '1.0000001');
  const property = fc.property(texts, steps, (text, step) => {
    const value = new Decimal(text);
    expect(roundDownTo(value, new Decimal(step)).toFixed()).toBe(value.div(step).floor().times(step).toFixed());
    expect(roundUpTo(value, new Decimal(step)).toFixed()).toBe(value.div(step).ceil().times(step).toFixed());
  });
  fc.assert(property, { seed: 1, numRuns: 1_000 });
});
