import type { Model } from '../model';
import { conversionOf, UNCHANGED } from './objective';
import { Section } from './section';
import { Tree } from './tree';

const VERSIONS = ['v2', 'v3', 'v4'];

/** Pandas hands LightGBM each category's place in a list, where a factor gives its value. */
function assertPlainCategories(text: string): void {
  const lists = JSON.parse(/^pandas_categorical:(.*)$/m.exec(text)?.[1] ?? 'null') as unknown[][] | null;
  if (lists?.some((list) => list.some((category, code) => category !== code)))
    throw new Error('it was trained on pandas categories; train it on their numbers, named in categorical_feature');
}

/** Reads what LightGBM's `save_model` writes. */
export function readLightGbm(text: string): Model {
  const [head = '', ...blocks] = text.split(/^end of trees/m)[0]!.split(/^Tree=\d+/m);
  const header = new Section('the header', head);
  const [version = ''] = header.words('version');
  if (!header.has('tree') || !VERSIONS.includes(version))
    throw new Error(`it is not a LightGBM text model of version ${VERSIONS.join(', ')}; write one with save_model`);
  const featureCount = header.count('max_feature_idx') + 1;
  const outputs = header.count('num_tree_per_iteration', 1);
  const isWhole = version === 'v2' ? blocks.length >= header.words('tree_sizes').length : /^end of trees/m.test(text);
  if (!isWhole || blocks.length === 0 || blocks.length % outputs !== 0)
    throw new Error('some of its trees are missing; save the model again');
  assertPlainCategories(text);

  const trees = blocks.map((block, index) => new Tree(new Section(`tree ${index}`, block), featureCount));
  const isForest = header.has('average_output');
  const divisor = isForest ? trees.length / outputs : 1;
  // The leaves of an early random forest hold converted values already.
  const convert = isForest && version === 'v2' ? UNCHANGED : conversionOf(header.words('objective'));
  const names = header.words('feature_names');
  return {
    featureNames: names.every((name, index) => name === `Column_${index}`) ? undefined : names,
    featureCount,
    takesMissing: true,
    predict(features) {
      const sums = new Float64Array(outputs);
      for (let index = 0; index < trees.length; index++) sums[index % outputs]! += trees[index]!.predict(features);
      for (let output = 0; output < outputs; output++) sums[output]! /= divisor;
      return convert(sums);
    },
  };
}
