import {
  fromIso,
  InputError,
  instrumentKey,
  instrumentName,
  MINUTE,
  type Instrument,
  type InstrumentRef,
  type Micros,
  type VolumeProfile,
} from '@tranche/contracts';
import { calendarOf, minuteOfDay } from '@tranche/market';
import { dataFilesOf } from './data-file';
import { findFiles } from './find-files';
import { InstrumentMatcher, UNLISTED } from './instrument-matcher';
import { isProfileTable, MINUTES_IN_DAY, readProfileTable } from './profile-table';
import { scanRows, type Labels, type RowReader } from './scan-rows';
import type { Source } from './source';
import { addVolumes } from './volume-by-minute';

const WINTER_WEEKDAY = fromIso('2026-01-07T00:00:00Z');
const SUMMER_WEEKDAY = fromIso('2026-07-08T00:00:00Z');

/** The time of the first row of any listed instrument. Only the time and name columns are read. */
async function firstTimeOf(data: readonly Source[], instruments: readonly Instrument[]): Promise<Micros> {
  let first = Infinity;
  for (const source of data) {
    const matcher = new InstrumentMatcher(instruments);
    for await (const file of dataFilesOf(source)) {
      const timezone = matcher.timezoneOf(file);
      const reader: RowReader<Source> = {
        columns: [],
        groupOf: (labels) => (typeof matcher.indexOf(file, labels, timezone) === 'string' ? UNLISTED : source),
        take: ({ times, groups }) => {
          for (let row = 0; row < times.length; row++) if (groups[row]) first = Math.min(first, times[row]!);
        },
      };
      await scanRows(file, { timezone, ordered: false }, () => reader);
    }
  }
  return first;
}

async function buildWeights(sources: readonly Source[], instrument: Instrument, start: Micros): Promise<number[]> {
  const profileTimezone = calendarOf(instrument.calendar).timezone;
  // The Swedish spelling of a date is ISO's.
  const before =
    start < Infinity ? new Date(start / 1000).toLocaleDateString('sv', { timeZone: profileTimezone }) : undefined;
  const weights = new Array<number>(MINUTES_IN_DAY).fill(0);
  for (const source of sources) {
    const matcher = new InstrumentMatcher([instrument]);
    for await (const file of dataFilesOf(source)) {
      const timezone = matcher.timezoneOf(file);
      const isWanted = (labels: Labels): boolean => matcher.indexOf(file, labels, timezone) === 0;
      await addVolumes(weights, file, { timezone, profileTimezone, before, isWanted });
    }
    matcher.assertMatched(source.path);
  }
  if (weights.some(Boolean)) return weights;
  throw new InputError(
    `${sources.map(({ path }) => path).join(', ')} has no volume for ${instrumentName(instrument)}` +
      (before
        ? ` before ${before}, the scenario's first day. A profile must not see the future: give it earlier days`
        : ''),
  );
}

/** A table names no zone, and one that was summed in UTC would put the morning's volume in the afternoon. */
function assertNotInUtc(path: string, weights: readonly number[], instrument: Instrument): void {
  const calendar = calendarOf(instrument.calendar);
  const total = weights.reduce((sum, weight) => sum + weight);
  const shareInHours = (zone: string, day: Micros): number =>
    weights.reduce((sum, _, minute) => {
      const time = day + minute * MINUTE;
      return calendar.isOpen(time) ? sum + weights[minuteOfDay(time, zone)]! / total : sum;
    }, 0);
  const asWritten = shareInHours(calendar.timezone, WINTER_WEEKDAY);
  const asUtc = Math.max(shareInHours('UTC', WINTER_WEEKDAY), shareInHours('UTC', SUMMER_WEEKDAY));
  if (asWritten >= 0.5 || asUtc < 0.75) return;
  throw new InputError(
    `${path}: its minutes fit the hours of ${instrument.calendar} in UTC, but not in ${calendar.timezone}; ` +
      `set "timezone" on the profile, or build it with --calendar ${instrument.calendar}`,
  );
}

/** One profile for each instrument that has sources: a table as written, or the volume of days before the scenario. */
export async function loadProfiles(
  sources: readonly (Source & InstrumentRef)[],
  instruments: readonly Instrument[],
  data: readonly Source[],
  commandTimes: readonly Micros[],
): Promise<VolumeProfile[]> {
  const byInstrument = new Map<string, Source[]>();
  for (const source of sources)
    byInstrument.set(instrumentKey(source), [...(byInstrument.get(instrumentKey(source)) ?? []), source]);
  const profiles: VolumeProfile[] = [];
  let start: Micros | undefined;
  for (const instrument of instruments) {
    const own = byInstrument.get(instrumentKey(instrument));
    if (!own) continue;
    const { venue, symbol } = instrument;
    const { timezone } = calendarOf(instrument.calendar);
    const paths = (await Promise.all(own.map(({ path }) => findFiles(path)))).flat();
    if (!own[0]?.columns && (await isProfileTable(paths[0]!))) {
      if (paths.length > 1)
        throw new InputError(`${instrumentName(instrument)} has a profile table and also ${paths[1]}; keep one`);
      const weights = await readProfileTable(paths[0]!, own[0]?.decimal);
      if (!own[0]?.timezone) assertNotInUtc(paths[0]!, weights, instrument);
      profiles.push({ venue, symbol, timezone: own[0]?.timezone ?? timezone, weights });
    } else {
      start ??= commandTimes.reduce((one, other) => Math.min(one, other), await firstTimeOf(data, instruments));
      profiles.push({ venue, symbol, timezone, weights: await buildWeights(own, instrument, start) });
    }
  }
  return profiles;
}
