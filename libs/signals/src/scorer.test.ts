import type { ModelFile, Strategy } from '@tranche/contracts';
import { describe, expect, it } from 'vitest';
import type { Model } from './model';
import { scorerOf } from './scorer';

const COLUMNS = ['a', 'b', 'c'];
const difference: Model = { featureCount: 2, takesMissing: true, predict: ([x, y]) => [x! - y!] };
const named = { ...difference, featureNames: ['c', 'a'] };
const twoValues = { ...difference, predict: () => [1, 2] };

const scorer = (model: Model, file: Partial<ModelFile>) =>
  scorerOf({ name: 's', models: [{ path: 'm.txt', weight: 1, ...file }] } as unknown as Strategy, () => model, COLUMNS);

describe('a model and its features', () => {
  it('are matched by name, in whatever order they are listed', () => {
    expect(scorer(named, { features: ['a', 'c'] })(Float64Array.of(1, 2, 10))).toBe(9);
  });

  it('are matched by place where the model has no names', () => {
    expect(scorer(difference, { features: ['a', 'c'] })(Float64Array.of(1, 2, 10))).toBe(-9);
  });

  it('score the chosen one of several values', () => {
    expect(scorer(twoValues, { features: ['a', 'b'], output: 1 })(new Float64Array(3))).toBe(2);
  });

  it.each([
    [named, ['a', 'b'], 'it was trained on c, which "features" lacks'],
    [named, ['a', 'b', 'c'], 'it was not trained on b'],
    [difference, ['a'], 'it takes 2 features, and is given 1: a'],
    [difference, ['a', 'd'], 'there is no factor d'],
    [difference, undefined, 'it does not name its inputs'],
    [twoValues, ['a', 'b'], 'it gives 2 values; set "output"'],
  ])('are refused where they do not fit (%#)', (model, features, cause) => {
    expect(() => scorer(model, { features })).toThrow(`strategy s: model m.txt: ${cause}`);
  });
});
