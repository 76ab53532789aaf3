import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { InputError } from '@tranche/contracts';
import * as z from 'zod';
import { readManifest, writeManifest } from '../manifest';
import type { StreamDescription } from './stream-snapshot';

const MANIFEST = 'backup.json';
export const FILES = {
  control: 'control.jsonl.gz',
  entries: 'orders.jsonl.gz',
  journal: 'journal.snapshot',
  series: 'series.snapshot',
  alerts: 'alerts.snapshot',
  limits: 'limits.jsonl.gz',
} as const;

const streamSchema = z.looseObject({
  config: z.looseObject({ name: z.string() }),
  state: z.looseObject({ last_seq: z.int() }),
}) as unknown as z.ZodType<StreamDescription>;

const manifestSchema = z.object({
  /** Every command acknowledged before this time is in the backup. */
  takenAt: z.iso.datetime(),
  journal: streamSchema,
  series: streamSchema,
  alerts: streamSchema,
  sha256: z.record(z.enum(Object.values(FILES)), z.string()),
});
export type Backup = Omit<z.output<typeof manifestSchema>, 'sha256'>;

/** One line of a bucket's file. */
export interface SavedEntry {
  readonly key: string;
  readonly value: unknown;
}

async function sha256Of(file: string): Promise<string> {
  const hash = createHash('sha256');
  await pipeline(createReadStream(file), hash);
  return hash.digest('hex');
}

/** The manifest is written last, so a folder that has one holds a whole backup. */
export async function sealBackup(folder: string, backup: Backup): Promise<void> {
  const sha256: Record<string, string> = {};
  for (const name of Object.values(FILES)) sha256[name] = await sha256Of(join(folder, name));
  await writeManifest(join(folder, MANIFEST), { ...backup, sha256 });
}

/** Checks every file against the manifest. */
export async function openBackup(folder: string): Promise<Backup & { readonly folder: string }> {
  const manifest = await readManifest(join(folder, MANIFEST), manifestSchema);
  if (!manifest) throw new InputError(`${folder} is not a finished backup: it has no ${MANIFEST}`);
  for (const name of Object.values(FILES)) {
    const file = join(folder, name);
    if ((await sha256Of(file)) === manifest.sha256[name]) continue;
    throw new InputError(`${file} is damaged: it does not match its checksum in ${MANIFEST}`);
  }
  return { ...manifest, folder };
}
