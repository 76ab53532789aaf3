import type { Instrument } from '@tranche/contracts';
import type { DataFile } from './data-file';
import type { Origin, ReadOptions } from './decoder';
import { EventReader } from './event-reader';
import { EventWriter, type Written } from './event-writer';
import { scanRows, type Labels } from './scan-rows';
import type { Skipped } from './skipped';
import type { Spool } from './spool';

/** More than any message shows. */
const MAX_UNLISTED_NAMES = 100;

export type Spools = Readonly<Record<'trades' | 'books', Spool>>;

/** Decides which instrument a row belongs to. */
export interface Matcher {
  readonly instruments: readonly Instrument[];
  /** The zone of a file's times where they have none. */
  timezoneOf(file: DataFile): string;
  /** An index into the instruments, or the reason to leave the rows out. */
  indexOf(file: DataFile, labels: Labels, timezone: string): number | string;
  assertMatched(path: string): void;
}

/** What was read from one file. Its instruments are numbered by the matcher that read it. */
export interface FileEvents {
  readonly file: DataFile;
  readonly timezone: string;
  readonly written: Readonly<Record<keyof Spools, Written>>;
  readonly skipped: Skipped;
  /** The names in the file in the order that they came, each with the matcher's answer. */
  readonly names: readonly (readonly [Labels, number | string])[];
}

/** Checks every row of a file, and adds its events to spools that nothing else is writing to. */
export async function readEvents(
  file: DataFile,
  matcher: Matcher,
  spools: Spools,
  { signal, ...options }: ReadOptions & { readonly signal: AbortSignal },
): Promise<FileEvents> {
  const { instruments } = matcher;
  const timezone = matcher.timezoneOf(file);
  const names = new Map<string, readonly [Labels, number | string]>();
  let unlisted = 0;
  const indexOf = (labels: Labels): number | string => {
    const index = matcher.indexOf(file, labels, timezone);
    const key = JSON.stringify([labels.venue, labels.symbol]);
    if (!names.has(key) && (typeof index === 'number' || unlisted++ < MAX_UNLISTED_NAMES))
      names.set(key, [labels, index]);
    return index;
  };
  const starts = { trades: spools.trades.length, books: spools.books.length };
  const start = (): EventReader =>
    new EventReader({
      ...options,
      file,
      instruments,
      indexOf,
      trades: new EventWriter(spools.trades, starts.trades, instruments.length),
      books: new EventWriter(spools.books, starts.books, instruments.length),
    });
  const { reader, skipped } = await scanRows<Origin, EventReader>(file, { timezone, ordered: true, signal }, start);
  await reader.finish();
  const written = { trades: reader.options.trades.written, books: reader.options.books.written };
  return { file, timezone, written, skipped: { ...skipped, ...reader.skipped }, names: [...names.values()] };
}
