import { readFile } from 'node:fs/promises';
import { InputError, messageOf, validate } from '@tranche/contracts';
import { FORMAT_VERSION, readable, type Versioned } from '@tranche/runtime';
import type * as z from 'zod';
import { writeDurably } from './durable-file';

export function writeManifest(path: string, fields: object): Promise<void> {
  return writeDurably(path, [`${JSON.stringify({ version: FORMAT_VERSION, ...fields }, null, 2)}\n`]);
}

/** Undefined where there is no such file. */
export async function readManifest<Fields>(path: string, schema: z.ZodType<Fields>): Promise<Fields | undefined> {
  try {
    const checked = validate(schema, readable(JSON.parse(await readFile(path, 'utf8')) as Versioned));
    if (checked.ok) return checked.value;
    throw new Error(checked.error.message);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return undefined;
    throw new InputError(`cannot read ${path}: ${messageOf(error)}`);
  }
}
