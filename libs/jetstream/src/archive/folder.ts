import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { InputError } from '@tranche/contracts';
import type { Position } from '@tranche/runtime';
import * as z from 'zod';
import { makeFolder } from '../durable-file';
import { readManifest, writeManifest } from '../manifest';

const MANIFEST = 'archive.json';
const SEGMENT_NAME = /^\d{16}-\d{16}\.jsonl\.gz$/;

const manifestSchema = z.object({ store: z.string(), shardCount: z.int().positive() });
type Manifest = z.output<typeof manifestSchema>;

/** Positions mean something only within one store, so a folder takes the records of one. */
export async function claimArchive(folder: string, own: Manifest): Promise<void> {
  await makeFolder(folder);
  const found = await readManifest(join(folder, MANIFEST), manifestSchema);
  if (found === undefined) return writeManifest(join(folder, MANIFEST), own);
  if (found.store === own.store) return;
  throw new InputError(
    `${folder} is the archive of another store, or of this one before it was restored: keep it, and use a new folder`,
  );
}

export async function openArchive(folder: string): Promise<Manifest> {
  const manifest = await readManifest(join(folder, MANIFEST), manifestSchema);
  if (manifest) return manifest;
  throw new InputError(`${folder} is not an archive: it has no ${MANIFEST}`);
}

export function segmentPath(folder: string, shard: string, first: Position, last: Position): string {
  const range = [first, last].map((position) => String(position).padStart(16, '0')).join('-');
  return join(folder, shard, `${range}.jsonl.gz`);
}

/** In the order of their first records. They overlap where a run was interrupted before its purge. */
export async function segmentsOf(folder: string, shard: string): Promise<string[]> {
  const names = (await readdir(folder)).includes(shard) ? await readdir(join(folder, shard)) : [];
  return names
    .filter((name) => SEGMENT_NAME.test(name))
    .sort()
    .map((name) => join(folder, shard, name));
}
