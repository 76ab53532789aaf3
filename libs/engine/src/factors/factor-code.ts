import type { ModelFile, Setup } from '@tranche/contracts';
import { columnsOf, factorsOf, type Factor } from '@tranche/factors';
import type { Algorithms } from '@tranche/orders';
import { readLightGbm, Strategies, type Model } from '@tranche/signals';

/** What a host is given to compute factors and signals with, since the store holds no code. */
export interface FactorCode {
  /** The user's own. */
  readonly factors?: readonly Factor[];
  readonly loadOnnx?: (base64: string) => Promise<Model>;
}

export interface Research {
  readonly factors: readonly Factor[];
  readonly strategies: Strategies;
}

/** Throws an `InputError` where the factors, the models and the strategies do not fit each other. */
export async function loadResearch(
  setup: Setup & Required<Pick<Setup, 'factors'>>,
  algorithms: Algorithms,
  { factors: own = [], loadOnnx }: FactorCode = {},
): Promise<Research> {
  const factors = factorsOf(setup.factors, own);
  const load = async ({ format, content }: ModelFile): Promise<Model> => {
    if (format === 'lightgbm') return readLightGbm(content);
    if (loadOnnx === undefined) throw new Error('this host was given no ONNX runtime');
    return loadOnnx(content);
  };
  const files = setup.strategies?.flatMap(({ models }) => models) ?? [];
  const loaded = await Promise.allSettled(files.map(load));
  const modelOf = (file: ModelFile): Model => {
    const outcome = loaded[files.indexOf(file)]!;
    if (outcome.status === 'rejected') throw outcome.reason;
    return outcome.value;
  };
  return { factors, strategies: new Strategies(setup, columnsOf(factors), algorithms, modelOf) };
}
