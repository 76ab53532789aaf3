import { availableParallelism } from 'node:os';
import { InputError, type CalendarName, type Instrument, type Micros, type Tape } from '@tranche/contracts';
import { describeFile } from './data-file';
import type { ReadOptions } from './decoder';
import { findFiles } from './find-files';
import { inLanes } from './in-lanes';
import { InstrumentFinder } from './instrument-finder';
import { InstrumentMatcher } from './instrument-matcher';
import { mergeRuns, type Run } from './merge-runs';
import { readEvents, type FileEvents, type Matcher, type Spools } from './read-events';
import { addAllSkipped, type Skipped } from './skipped';
import type { Source } from './source';
import { Spool } from './spool';

/** DuckDB reads a file on one core, and the one thread that decodes the rows keeps up with about three. */
const MAX_FILES_AT_ONCE = 3;

export interface MarketData {
  readonly eventCount: number;
  /** Each is null where there is no such event. */
  readonly firstTime: Micros | null;
  readonly firstBookTime: Micros | null;
  readonly lastTime: Micros | null;
  /** The time of each instrument's last event, by its index. */
  readonly endsAt: readonly (Micros | null)[];
  /** How many rows were left out, by reason. */
  readonly skipped: Readonly<Skipped>;
  /** All events by time; at equal times trades come first, then source, file and row order. Each call starts anew. */
  tapes(): AsyncIterable<Tape>;
  close(): Promise<void>;
}

const earliest = (runs: readonly Run[]): Micros | null =>
  runs.reduce<Micros | null>((time, run) => Math.min(time ?? Infinity, run.firstTime), null);

class SpooledData implements MarketData {
  eventCount = 0;
  readonly endsAt: (Micros | null)[];
  readonly skipped: Skipped = {};
  private readonly runs: Record<'trades' | 'books', Run[]> = { trades: [], books: [] };

  constructor(
    instruments: readonly Instrument[],
    private readonly lanes: readonly Spools[],
  ) {
    this.endsAt = instruments.map(() => null);
  }

  get firstTime(): Micros | null {
    return earliest([...this.runs.trades, ...this.runs.books]);
  }

  get firstBookTime(): Micros | null {
    return earliest(this.runs.books);
  }

  get lastTime(): Micros | null {
    return this.endsAt.reduce((last, time) => ((time ?? 0) > (last ?? 0) ? time : last), null);
  }

  tapes(): AsyncIterable<Tape> {
    return mergeRuns([...this.runs.trades, ...this.runs.books]);
  }

  async close(): Promise<void> {
    await Promise.all(this.lanes.flatMap(({ trades, books }) => [trades.close(), books.close()]));
  }

  /** Files are read at once, each with a matcher of its own. Here `matcher` hears their names in the order listed. */
  add({ file, timezone, names, skipped, written }: FileEvents, matcher: Matcher): void {
    const instruments: number[] = [];
    for (const [labels, own] of names) {
      const index = matcher.indexOf(file, labels, timezone);
      if (typeof own === 'number') instruments[own] = Number(index);
    }
    addAllSkipped(this.skipped, skipped);
    for (const kind of ['trades', 'books'] as const) {
      const { count, endsAt, ...stretch } = written[kind];
      if (count > 0) this.runs[kind].push({ ...stretch, instruments });
      this.eventCount += count;
      instruments.forEach((index, own) => {
        if (endsAt[own]! > (this.endsAt[index] ?? 0)) this.endsAt[index] = endsAt[own]!;
      });
    }
  }
}

/** Reads and checks every row of the sources, so that bad input is reported before the first tape. */
export function openMarketData(
  sources: readonly Source[],
  instruments: readonly Instrument[],
  options: ReadOptions = {},
): Promise<MarketData> {
  const newMatcher = (): Matcher => new InstrumentMatcher(instruments);
  return read(sources, instruments, options, { ofFile: newMatcher, ofSource: newMatcher });
}

/** Reads every instrument that the sources hold, with its statistics and unscaled. Factors need no scenario. */
export async function findMarketData(
  sources: readonly Source[],
  calendar: CalendarName,
): Promise<{ data: Pick<MarketData, 'tapes' | 'skipped' | 'close'>; instruments: readonly Instrument[] }> {
  const finder = new InstrumentFinder(calendar);
  const { instruments } = finder;
  const matchers = { ofFile: () => new InstrumentFinder(calendar), ofSource: () => finder };
  return { instruments, data: await read(sources, instruments, { statistics: true, unscaled: true }, matchers) };
}

interface ListedFile {
  readonly path: string;
  readonly source: Source;
  readonly matcher: Matcher;
  readonly isLastOfSource: boolean;
}

async function listFiles(sources: readonly Source[], newMatcher: () => Matcher): Promise<ListedFile[]> {
  const files = new Map<string, ListedFile>();
  for (const source of sources) {
    const [paths, matcher] = [await findFiles(source.path), newMatcher()];
    for (const path of paths) {
      const reading = JSON.stringify({ ...source, path });
      if (files.has(reading))
        throw new InputError(`${path} is listed twice, which would double its trades; remove one source`);
      files.set(reading, { path, source, matcher, isLastOfSource: path === paths.at(-1) });
    }
  }
  return [...files.values()];
}

async function read(
  sources: readonly Source[],
  instruments: readonly Instrument[],
  options: ReadOptions,
  matchers: Record<'ofFile' | 'ofSource', () => Matcher>,
): Promise<MarketData> {
  const files = await listFiles(sources, matchers.ofSource);
  const lanes: Spools[] = [];
  const data = new SpooledData(instruments, lanes);
  try {
    while (lanes.length < Math.min(files.length, availableParallelism(), MAX_FILES_AT_ONCE))
      lanes.push({ trades: await Spool.create(), books: await Spool.create() });
    const readings = inLanes(files, lanes, async (listed, spools, signal) => {
      const file = await describeFile(listed.path, listed.source);
      return { ...listed, events: await readEvents(file, matchers.ofFile(), spools, { ...options, signal }) };
    });
    for await (const { events, source, matcher, isLastOfSource } of readings) {
      data.add(events, matcher);
      if (isLastOfSource) matcher.assertMatched(source.path);
    }
    if (sources.length > 0 && data.eventCount === 0) {
      const reasons = Object.entries(data.skipped).map(([reason, count]) => `; left out ${count} ${reason}`);
      throw new InputError(`no book or trade in ${sources.map(({ path }) => path).join(', ')}${reasons.join('')}`);
    }
    return data;
  } catch (error) {
    await data.close();
    throw error;
  }
}
