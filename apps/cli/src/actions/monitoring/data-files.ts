import { addAllSkipped, dataFilesOf, type DataFile, type Skipped } from '@tranche/datafiles';
import { assertListedOnce } from '@tranche/datafiles/monitoring';
import type { SourceFlags } from '../../source-flags';
import { sourceFromFlags } from '../sources';

/** Reads each file that the paths match, and adds up what was left out of them. */
export async function readEach(
  paths: readonly string[],
  flags: SourceFlags,
  read: (file: DataFile) => Promise<Skipped>,
): Promise<Skipped> {
  await assertListedOnce(paths);
  const total: Skipped = {};
  for (const path of paths) {
    for await (const file of dataFilesOf(sourceFromFlags(path, flags))) addAllSkipped(total, await read(file));
  }
  return total;
}
