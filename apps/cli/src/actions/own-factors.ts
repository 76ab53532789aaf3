import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { InputError, messageOf } from '@tranche/contracts';
import { checkFactor, type Factor } from '@tranche/factors';

/** The default export of each module: one factor or a list of them. */
export async function loadOwnFactors(paths: readonly string[]): Promise<Factor[]> {
  const factors: Factor[] = [];
  for (const path of paths) {
    try {
      const module = (await import(pathToFileURL(resolve(path)).href)) as { default?: unknown };
      factors.push(...[module.default].flat().map(checkFactor));
    } catch (error) {
      throw new InputError(`${path}: ${messageOf(error)}`);
    }
  }
  return factors;
}
