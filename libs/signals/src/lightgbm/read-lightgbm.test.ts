import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { readLightGbm } from './read-lightgbm';

const { inputs, cases } = JSON.parse(
  gunzipSync(readFileSync(new URL('../../fixtures/lightgbm.json.gz', import.meta.url))).toString(),
) as { inputs: (number | null)[][]; cases: Record<string, { model: string; predictions: number[][] }> };
const predictAll = (text: string) => {
  const model = readLightGbm(text);
  return inputs.map((row) => Array.from(model.predict(Float64Array.from(row, (value) => value ?? NaN))));
};
const { model: text } = cases['regression']!;

describe('a LightGBM model with missing values and categorical splits', () => {
  it.each(Object.keys(cases))('predicts as LightGBM does: %s', (name) => {
    const { model, predictions } = cases[name]!;
    if (name !== 'a single leaf') expect(model).toContain('cat_threshold=');
    expect(predictAll(model)).toEqual(predictions.map((row) => row.map((value) => expect.closeTo(value, 10))));
  });

  it('reads the same with Windows line ends', () => {
    expect(predictAll(text.replaceAll('\n', '\r\n'))).toEqual(predictAll(text));
  });

  it.each([
    ['another kind of file', '{"name": "tree"}', 'not a LightGBM text model'],
    ['a cut file', text.slice(0, text.indexOf('Tree=2')), 'trees are missing'],
    ['a loop', text.replace(/left_child=\S+/, 'left_child=0'), 'left_child in tree 0'],
    ['a feature out of range', text.replace(/split_feature=\S+/, 'split_feature=4'), 'split_feature in tree 0'],
    ['an unknown objective', text.replace('objective=regression', 'objective=novel'), 'novel'],
    ['pandas categories', text.replace('pandas_categorical:null', 'pandas_categorical:[[5, 7]]'), 'pandas'],
  ])('refuses %s', (_, damaged, cause) => {
    expect(() => readLightGbm(damaged)).toThrow(cause);
  });
});
