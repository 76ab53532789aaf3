import { readdir, stat, statfs } from 'node:fs/promises';
import { join } from 'node:path';

const DISK_SHARE = 0.75;

/** A share of the disk's free space plus what the store already holds, so that it does not shrink at each restart. */
export async function storageAllowance(store: string): Promise<number> {
  const { bavail, bsize } = await statfs(store);
  let heldBytes = 0;
  for (const name of await readdir(store, { recursive: true })) {
    // A running server may delete a file meanwhile.
    heldBytes += (await stat(join(store, name)).catch(() => undefined))?.size ?? 0;
  }
  return Math.floor(DISK_SHARE * (bavail * bsize + heldBytes));
}
