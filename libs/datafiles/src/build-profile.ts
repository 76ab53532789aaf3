import { InputError } from '@tranche/contracts';
import { dataFilesOf, type DataFile } from './data-file';
import { isSameName } from './instrument-matcher';
import { MINUTES_IN_DAY } from './profile-table';
import type { Labels } from './scan-rows';
import { addAllSkipped, type Skipped } from './skipped';
import type { Source } from './source';
import { addVolumes } from './volume-by-minute';

export interface ProfileOptions {
  /** The zone to count minutes in. Default: the source's, else the layout's, else UTC. */
  readonly timezone?: string | undefined;
  /** Only days before this one (YYYY-MM-DD) count. */
  readonly before?: string | undefined;
}

export interface BuiltProfile {
  /** The volume traded in each minute of the day. */
  readonly weights: readonly number[];
  readonly timezone: string;
  readonly skipped: Readonly<Skipped>;
}

/** Lets through the rows of one instrument: the one that the source names, or else the only one there is. */
class OneInstrument {
  readonly others = new Set<string>();
  private readonly chosen: { venue?: string; symbol?: string } = {};

  accepts({ source, table, symbol }: DataFile, labels: Labels): boolean {
    const names = { venue: labels.venue, symbol: labels.symbol ?? symbol };
    const keys = (['venue', 'symbol'] as const).filter((key) => names[key] !== undefined);
    if (keys.some((key) => source[key] && !isSameName(source[key], names[key]!))) {
      if (this.others.size < 10)
        this.others.add(
          keys
            .map((key) => names[key])
            .reverse()
            .join(' on '),
        );
      return false;
    }
    for (const key of keys) {
      const chosen = (this.chosen[key] ??= names[key]!);
      if (!isSameName(chosen, names[key]!))
        throw new InputError(
          `${table.path}: there are rows of both ${chosen} and ${names[key]}; set "${key}" to choose one`,
        );
    }
    return true;
  }
}

/** Sums the volume of trades or candles by minute of the day. */
export async function buildProfile(sources: readonly Source[], options: ProfileOptions = {}): Promise<BuiltProfile> {
  const weights = new Array<number>(MINUTES_IN_DAY).fill(0);
  const skipped: Skipped = {};
  const instrument = new OneInstrument();
  let profileTimezone = options.timezone;
  for (const source of sources)
    for await (const file of dataFilesOf(source)) {
      profileTimezone ??= source.timezone ?? file.layout.timezone ?? 'UTC';
      const left = await addVolumes(weights, file, {
        timezone: source.timezone ?? file.layout.timezone ?? profileTimezone,
        profileTimezone,
        before: options.before,
        isWanted: (labels) => instrument.accepts(file, labels),
      });
      addAllSkipped(skipped, left);
    }
  if (profileTimezone && weights.some(Boolean)) return { weights, timezone: profileTimezone, skipped };
  const reasons = Object.entries(skipped).map(([reason, count]) => `; left out ${count} ${reason}`);
  const others = instrument.others.size > 0 ? `; found ${[...instrument.others].join(', ')}` : '';
  throw new InputError(`no volume in ${sources.map(({ path }) => path).join(', ')}${reasons.join('')}${others}`);
}
