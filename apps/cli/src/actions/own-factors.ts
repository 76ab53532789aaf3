import { checkFactor, type Factor } from '@tranche/factors';
import { importEach } from './user-modules';

/** The default export of each module: one factor or a list of them. */
export async function loadOwnFactors(paths: readonly string[]): Promise<Factor[]> {
  const factors: Factor[] = [];
  await importEach(paths, (exported) => factors.push(...exported.map(checkFactor)));
  return factors;
}
