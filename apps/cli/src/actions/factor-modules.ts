import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { InputError, messageOf, type Setup } from '@tranche/contracts';
import type { Scenario } from '@tranche/datafiles';
import { loadResearch, type FactorCode } from '@tranche/engine';
import { checkFactor, withOwnFactors, type Factor } from '@tranche/factors';
import { loadOnnx } from '@tranche/onnx';
import type { Algorithms } from '@tranche/orders';

/** The default export of each module: one factor or a list of them. */
export async function loadFactorCode(paths: readonly string[]): Promise<Required<FactorCode>> {
  const factors: Factor[] = [];
  for (const path of paths) {
    try {
      const module = (await import(pathToFileURL(resolve(path)).href)) as { default?: unknown };
      factors.push(...[module.default].flat().map(checkFactor));
    } catch (error) {
      throw new InputError(`${path}: ${messageOf(error)}`);
    }
  }
  return { factors, loadOnnx };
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
