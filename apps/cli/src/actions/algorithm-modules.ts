import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { InputError, messageOf } from '@tranche/contracts';
import { withAlgorithms, type Algorithms } from '@tranche/orders';

/** The built-in algorithms, and the default export of each module: one algorithm or a list of them. */
export async function loadAlgorithms(paths: readonly string[]): Promise<Algorithms> {
  const own: unknown[] = [];
  for (const path of paths) {
    try {
      const module = (await import(pathToFileURL(resolve(path)).href)) as { default?: unknown };
      own.push(...[module.default].flat());
      withAlgorithms(own);
    } catch (error) {
      throw new InputError(`${path}: ${messageOf(error)}`);
    }
  }
  return withAlgorithms(own);
}
