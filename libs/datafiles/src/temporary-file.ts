import { randomUUID } from 'node:crypto';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { InputError, messageOf } from '@tranche/contracts';

export const temporaryPath = (): string => join(tmpdir(), `tranche-spool-${randomUUID()}`);

export const noRoomFor = (content: string, error: unknown): InputError =>
  new InputError(`cannot keep ${content} in ${tmpdir()} (${messageOf(error)}); set TMPDIR to a folder with room`);
