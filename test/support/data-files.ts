import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import {
  BookField,
  EventField,
  EventKind,
  instrumentSchema,
  toIso,
  TradeField,
  type Instrument,
  type InstrumentInput,
  type Tape,
} from '@tranche/contracts';
import { openMarketData, sourceSchema, type MarketData, type ReadOptions } from '@tranche/datafiles';

/** A scratch folder, with a name that a careless glob or query would trip over. */
export class TestFiles {
  readonly directory = mkdtempSync(join(tmpdir(), "tranche's [files] "));
  private count = 0;

  path(name: string): string {
    const path = join(this.directory, name);
    mkdirSync(dirname(path), { recursive: true });
    return path;
  }

  write(content: string | Uint8Array, name = `file${++this.count}.csv`): string {
    writeFileSync(this.path(name), content);
    return this.path(name);
  }

  remove(): void {
    rmSync(this.directory, { recursive: true });
  }
}

/** An event as a trader would say it: `TIME SYMBOL 10x5 | 10.02x7` for a book, `TIME SYMBOL buy 10x5` for a trade. */
function describeEvent(event: Tape, instruments: readonly Instrument[]): string {
  const { symbol, priceDecimals, quantityDecimals } = instruments[event[EventField.instrument]!]!;
  const pair = (at: number): string => `${event[at]! / 10 ** priceDecimals}x${event[at + 1]! / 10 ** quantityDecimals}`;
  const head = `${toIso(event[EventField.time]!)} ${symbol}`;
  if (event[EventField.kind] === EventKind.trade)
    return `${head} ${['sell', 'trade', 'buy'][event[TradeField.side]! + 1]} ${pair(TradeField.price)}`;
  const bids = event[BookField.bidCount]!;
  const levels = Array.from({ length: bids + event[BookField.askCount]! }, (_, level) =>
    pair(BookField.levels + 2 * level),
  );
  return [head, ...levels.slice(0, bids), '|', ...levels.slice(bids)].join(' ');
}

export async function readEvents(
  sources: readonly (string | object)[],
  listing: readonly Partial<InstrumentInput>[] = [{}],
  options: ReadOptions = {},
): Promise<{ data: MarketData; events: Tape[]; lines: string[] }> {
  const instruments = listing.map((given) =>
    instrumentSchema.parse({ venue: 'sim', symbol: 'ABC', tickSize: '0.01', lotSize: '1', ...given }),
  );
  const parsed = sources.map((source) => sourceSchema.parse(typeof source === 'string' ? { path: source } : source));
  const data = await openMarketData(parsed, instruments, options);
  const events: Tape[] = [];
  for await (const tape of data.tapes())
    for (let at = 0; at < tape.length; at += tape[at]!) events.push(tape.subarray(at, at + tape[at]!));
  await data.close();
  return { data, events, lines: events.map((event) => describeEvent(event, instruments)) };
}
