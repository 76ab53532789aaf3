import { InputError, instrumentName, instrumentSchema, type CalendarName, type Instrument } from '@tranche/contracts';
import type { DataFile } from './data-file';
import { isSameName, loosely, UNLISTED, zoneOf } from './instrument-matcher';
import type { Labels } from './scan-rows';

/** Lists instruments as their rows come, where no scenario does. A name that no file gives stays empty. */
export class InstrumentFinder {
  readonly instruments: Instrument[] = [];
  private readonly firstSeenIn: DataFile[] = [];
  private readonly bySymbol = new Map<string, number[]>();
  private readonly blank: Instrument;

  constructor(private readonly calendar: CalendarName) {
    const grid = { tickSize: 1, lotSize: 1, priceDecimals: 0, quantityDecimals: 0 };
    this.blank = instrumentSchema.parse({ venue: '?', symbol: '?', calendar, ...grid });
  }

  timezoneOf(file: DataFile): string {
    return zoneOf(file, this.calendar);
  }

  indexOf(file: DataFile, labels: Labels): number | string {
    const { source } = file;
    const venue = labels.venue ?? source.venue ?? '';
    const symbol = labels.symbol ?? file.symbol ?? '';
    if (!isSameName(venue, source.venue ?? venue) || !isSameName(symbol, source.symbol ?? symbol)) return UNLISTED;
    const named = (it: number): Instrument => this.instruments[it]!;
    const ofSymbol = symbol
      ? [loosely(symbol), ''].flatMap((key) => this.bySymbol.get(key) ?? [])
      : [...this.instruments.keys()];
    const exact = ofSymbol.find((it) => named(it).venue === venue && named(it).symbol === symbol);
    if (exact !== undefined) return exact;
    // Another file may spell the names otherwise, or leave one out. Within a file, two spellings are two instruments.
    const [near, other] = ofSymbol.filter(
      (it) => this.firstSeenIn[it] !== file && (!venue || !named(it).venue || isSameName(venue, named(it).venue)),
    );
    if (near === undefined) return this.add(file, venue, symbol);
    if (other !== undefined) {
      const names = [near, other].map((it) => instrumentName(named(it))).join(' or ');
      throw new InputError(`${file.table.path} could be ${names}; choose one with --${symbol ? 'venue' : 'symbol'}`);
    }
    if (!named(near).symbol && symbol) {
      this.bySymbol.delete('');
      this.list(near, symbol);
    }
    this.instruments[near] = {
      ...named(near),
      venue: named(near).venue || venue,
      symbol: named(near).symbol || symbol,
    };
    return near;
  }

  assertMatched(): void {}

  private add(file: DataFile, venue: string, symbol: string): number {
    this.firstSeenIn.push(file);
    this.list(this.instruments.length, symbol);
    return this.instruments.push({ ...this.blank, venue, symbol }) - 1;
  }

  private list(index: number, symbol: string): void {
    this.bySymbol.set(loosely(symbol), [...(this.bySymbol.get(loosely(symbol)) ?? []), index]);
  }
}
