import { withAlgorithms, type Algorithms } from '@tranche/orders';
import { importEach } from './user-modules';

/** The built-in algorithms, and the default export of each module: one algorithm or a list of them. */
export async function loadAlgorithms(paths: readonly string[]): Promise<Algorithms> {
  const own: unknown[] = [];
  await importEach(paths, (exported) => {
    own.push(...exported);
    // Checked now, so that an error names the module.
    withAlgorithms(own);
  });
  return withAlgorithms(own);
}
