import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, rename, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import * as z from 'zod';
import { fromIso, InputError, messageOf, MILLISECOND, SECOND, timeSchema } from '@tranche/contracts';
import {
  syntheticMarket,
  validate,
  writeSyntheticFiles,
  type DataFormat,
  type SyntheticMarket,
} from '@tranche/datafiles';
import { toStdout } from '@tranche/reports/stdout';
import { flagName } from './sources';

export interface GenerateFlags {
  readonly out: string;
  readonly format: DataFormat;
  readonly seed: number;
  readonly snapshots: number;
  readonly intervalMs: number;
  readonly symbols: string;
  readonly venue: string;
  readonly start?: string;
  readonly perpetual?: boolean;
  readonly force?: boolean;
}

const MAX_SYMBOLS = 10_000;
const LATEST = Date.UTC(2200, 0) * MILLISECOND;
const SAMPLE_ORDER_SECONDS = 300;

const nameSchema = z.string().regex(/^\w[\w./:-]{0,63}$/, 'takes names of letters, digits and . / : - _');

const flagsSchema = z.object({
  venue: nameSchema,
  start: timeSchema.transform(fromIso).optional(),
  symbols: z
    .string()
    .transform((text) =>
      /^[1-9]\d{0,3}$/.test(text)
        ? Array.from({ length: Number(text) }, (_, index) => `S${String(index + 1).padStart(4, '0')}`)
        : text.split(',').map((name) => name.trim()),
    )
    .pipe(z.array(nameSchema).max(MAX_SYMBOLS)),
});

function sampleScenario({ listing, firstTime, lastTime }: SyntheticMarket, flags: GenerateFlags): object {
  const { venue, symbol } = listing[0]!;
  const durationSeconds = Math.min(SAMPLE_ORDER_SECONDS, Math.max(1, Math.floor((lastTime - firstTime) / SECOND)));
  const algo = { type: 'twap', slices: Math.min(10, durationSeconds) };
  return {
    instruments: listing,
    data: [{ path: `books.${flags.format}` }, { path: `trades.${flags.format}` }],
    seed: flags.seed,
    commands: [{ submit: { id: 'sample', venue, symbol, side: 'buy', quantity: '1000', durationSeconds, algo } }],
  };
}

export async function generate(flags: GenerateFlags): Promise<void> {
  const { out, format, seed, snapshots, perpetual } = flags;
  const named = validate(flagsSchema, flags, '', flagName);
  const market = syntheticMarket({ ...named, seed, snapshots, perpetual, interval: flags.intervalMs * MILLISECOND });
  if (new Set(market.instruments.map(({ symbol }) => symbol)).size < market.instruments.length)
    throw new InputError('--symbols: names a symbol twice');
  if (market.lastTime >= LATEST)
    throw new InputError('the data would run past 2199; lower --snapshots or --interval-ms');
  const names = [`books.${format}`, `trades.${format}`, 'scenario.json'];
  const existing = names.find((name) => existsSync(join(out, name)));
  if (existing && !flags.force)
    throw new InputError(`${join(out, existing)} exists; choose another --out, or add --force to replace it`);

  // Files get their names only when all of them are whole.
  let draft: string | undefined;
  try {
    await mkdir(out, { recursive: true });
    draft = await mkdtemp(join(out, '.draft-'));
    await writeSyntheticFiles(market, draft, format);
    await writeFile(join(draft, 'scenario.json'), `${JSON.stringify(sampleScenario(market, flags), null, 2)}\n`);
    for (const name of names) await rename(join(draft, name), join(out, name));
  } catch (error) {
    throw new InputError(`cannot write to ${out}: ${messageOf(error)}`);
  } finally {
    if (draft) await rm(draft, { recursive: true, force: true });
  }
  await toStdout(names.map((name) => `${join(out, name)}\n`));
}
