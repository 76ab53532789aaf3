import { InputError, type CalendarName, type Instrument, type Micros, type Tape } from '@tranche/contracts';
import { dataFilesOf, type DataFile } from './data-file';
import type { Origin, ReadOptions } from './decoder';
import { EventReader } from './event-reader';
import { EventWriter } from './event-writer';
import { InstrumentFinder } from './instrument-finder';
import { InstrumentMatcher } from './instrument-matcher';
import { mergeRuns, type Run } from './merge-runs';
import { addSkipped, scanRows, type Skipped } from './scan-rows';
import type { Source } from './source';
import { Spool } from './spool';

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

type Matcher = Pick<InstrumentMatcher, 'timezoneOf' | 'indexOf' | 'assertMatched'>;

const earliest = (runs: readonly Run[]): Micros | null =>
  runs.reduce<Micros | null>((time, run) => Math.min(time ?? Infinity, run.firstTime), null);

class SpooledData implements MarketData {
  eventCount = 0;
  readonly endsAt: (Micros | null)[];
  readonly skipped: Skipped = {};
  private readonly readings = new Set<string>();
  private readonly runs: Record<'trades' | 'books', Run[]> = { trades: [], books: [] };

  constructor(
    private readonly instruments: readonly Instrument[],
    private readonly spools: Readonly<Record<'trades' | 'books', Spool>>,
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
    await Promise.all([this.spools.trades.close(), this.spools.books.close()]);
  }

  async add(file: DataFile, matcher: Matcher, options: ReadOptions): Promise<void> {
    const { instruments, spools } = this;
    const reading = JSON.stringify({ ...file.source, path: file.table.path });
    if (this.readings.has(reading))
      throw new InputError(`${file.table.path} is listed twice, which would double its trades; remove one source`);
    this.readings.add(reading);
    const starts = { trades: spools.trades.length, books: spools.books.length };
    const timezone = matcher.timezoneOf(file);
    const start = (): EventReader =>
      new EventReader({
        ...options,
        file,
        instruments,
        trades: new EventWriter(spools.trades, starts.trades, instruments.length),
        books: new EventWriter(spools.books, starts.books, instruments.length),
        indexOf: (labels) => matcher.indexOf(file, labels, timezone),
      });
    const { reader, skipped } = await scanRows<Origin, EventReader>(file, { timezone, ordered: true }, start);
    await reader.finish();
    for (const [reason, count] of [skipped, reader.skipped].flatMap((it) => Object.entries(it)))
      addSkipped(this.skipped, reason, count);
    for (const kind of ['trades', 'books'] as const) {
      const writer = reader.options[kind];
      if (writer.count > 0) this.runs[kind].push(writer.run);
      this.eventCount += writer.count;
      writer.endsAt.forEach((time, index) => {
        if (time > (this.endsAt[index] ?? 0)) this.endsAt[index] = time;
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
  return read(sources, instruments, options, () => new InstrumentMatcher(instruments));
}

/** Reads every instrument that the sources hold, with its statistics and unscaled. Factors need no scenario. */
export async function findMarketData(
  sources: readonly Source[],
  calendar: CalendarName,
): Promise<{ data: Pick<MarketData, 'tapes' | 'skipped' | 'close'>; instruments: readonly Instrument[] }> {
  const finder = new InstrumentFinder(calendar);
  const { instruments } = finder;
  return { instruments, data: await read(sources, instruments, { statistics: true, unscaled: true }, () => finder) };
}

async function read(
  sources: readonly Source[],
  instruments: readonly Instrument[],
  options: ReadOptions,
  newMatcher: () => Matcher,
): Promise<MarketData> {
  const data = new SpooledData(instruments, { trades: await Spool.create(), books: await Spool.create() });
  try {
    for (const source of sources) {
      const matcher = newMatcher();
      for await (const file of dataFilesOf(source)) await data.add(file, matcher, options);
      matcher.assertMatched(source.path);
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
