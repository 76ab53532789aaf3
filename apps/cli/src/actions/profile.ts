import { writeFile } from 'node:fs/promises';
import * as z from 'zod';
import { calendarNameSchema, InputError, messageOf } from '@tranche/contracts';
import { buildProfile, dateSchema, formatProfileTable, validate } from '@tranche/datafiles';
import { calendarOf } from '@tranche/market';
import { note, toStdout } from '@tranche/reports/stdout';
import type { SourceFlags } from '../source-flags';
import { flagName, reportSkipped, sourceFromFlags } from './sources';

export interface ProfileFlags extends SourceFlags {
  readonly calendar?: string;
  readonly before?: string;
  readonly out?: string;
  readonly force?: boolean;
}

const flagsSchema = z.object({ calendar: calendarNameSchema.optional(), before: dateSchema.optional() });

export async function profile(paths: readonly string[], flags: ProfileFlags): Promise<void> {
  const { calendar, before } = validate(flagsSchema, flags, '', flagName);
  const sources = paths.map((path) => sourceFromFlags(path, flags));
  const built = await buildProfile(sources, { timezone: calendar && calendarOf(calendar).timezone, before });
  const table = formatProfileTable(built.weights);
  if (flags.out === undefined) await toStdout([table]);
  else
    await writeFile(flags.out, table, { flag: flags.force ? 'w' : 'wx' }).catch((error: NodeJS.ErrnoException) => {
      const problem =
        error.code === 'EEXIST' ? 'exists; add --force to replace it' : `cannot be written: ${messageOf(error)}`;
      throw new InputError(`${flags.out} ${problem}`);
    });
  reportSkipped(built.skipped);
  note(`Minutes are in ${built.timezone}.`);
}
