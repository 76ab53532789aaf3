import type { Setup } from '@tranche/contracts';
import type { Scenario } from '@tranche/datafiles';
import { loadResearch, type FactorCode } from '@tranche/engine';
import { withOwnFactors } from '@tranche/factors';
import { loadOnnx } from '@tranche/onnx';
import type { Algorithms } from '@tranche/orders';
import { loadOwnFactors } from './own-factors';

export async function loadFactorCode(paths: readonly string[]): Promise<Required<FactorCode>> {
  return { factors: await loadOwnFactors(paths), loadOnnx };
}

/** Loads a scenario's own factors and its models, and refuses now what would not fit later. */
export async function prepareFactors(
  { setup: written, factorModules }: Pick<Scenario, 'setup' | 'factorModules'>,
  algorithms: Algorithms,
): Promise<{ setup: Setup; factorCode: Required<FactorCode> }> {
  const factorCode = await loadFactorCode(factorModules);
  if (written.factors === undefined) return { setup: written, factorCode };
  const setup = { ...written, factors: withOwnFactors(written.factors, factorCode.factors) };
  await loadResearch(setup, algorithms, factorCode);
  return { setup, factorCode };
}
