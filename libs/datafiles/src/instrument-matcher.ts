import { InputError, instrumentName, type CalendarName, type Instrument } from '@tranche/contracts';
import { calendarOf } from '@tranche/market';
import type { DataFile } from './data-file';
import type { Labels } from './scan-rows';
import { sampleOf } from './table';

export const UNLISTED = 'rows of other instruments';

const MAX_NAMES_SHOWN = 10;

/** Spreadsheets change letter case, and turn 000001 into 1. */
export const loosely = (name: string): string => name.toLowerCase().replace(/^0+(?=\d+$)/, '');

export const isSameName = (one: string, other: string): boolean => loosely(one) === loosely(other);

/** The zone of a file's times where they have none. */
export function zoneOf({ source, layout }: DataFile, calendar: CalendarName): string {
  return source.timezone ?? (calendar === '24x7' ? layout.timezone : undefined) ?? calendarOf(calendar).timezone;
}

/** Decides which of a scenario's instruments the rows of one source belong to. */
export class InstrumentMatcher {
  private readonly bySymbol = new Map<string, number[]>();
  private readonly unlisted = new Set<string>();
  private readonly otherVenues = new Set<string>();
  private readonly venuesInFile = new Map<number, string>();
  private matchedAny = false;

  constructor(readonly instruments: readonly Instrument[]) {
    instruments.forEach(({ symbol }, index) => {
      this.bySymbol.set(loosely(symbol), [...(this.bySymbol.get(loosely(symbol)) ?? []), index]);
    });
  }

  /** The zone of a file's times where they have none: the source's, else that of its first instrument. */
  timezoneOf(file: DataFile): string {
    const symbols = [...new Set(sampleOf(file.table, file.columns.symbol ?? [])), file.symbol];
    const [index = 0] = symbols.flatMap((symbol) => this.candidates(file.source.venue, symbol));
    return this.zoneFor(file, index);
  }

  /** An index into the instruments, or the reason to leave the rows out. */
  indexOf(file: DataFile, labels: Labels, timezone: string): number | string {
    const { source, table } = file;
    const venue = source.venue ?? labels.venue;
    const symbol = labels.symbol ?? file.symbol;
    const isWanted = !source.symbol || !symbol || isSameName(source.symbol, symbol);
    const [index, ...others] = isWanted ? this.candidates(venue, symbol) : [];
    if (index === undefined) {
      if (this.unlisted.size <= MAX_NAMES_SHOWN)
        this.unlisted.add(`${symbol ?? 'any symbol'}${venue ? ` on ${venue}` : ''}`);
      return isWanted && venue && this.candidates(undefined, symbol).length > 0 ? this.onOtherVenue(venue) : UNLISTED;
    }
    if (others.length > 0)
      throw new InputError(
        `${table.path} could be ${this.names([index, ...others], ' or ')}; set "${symbol ? 'venue' : 'symbol'}" on its source`,
      );
    if (file.time.isLocal && this.zoneFor(file, index) !== timezone)
      throw new InputError(
        `${table.path} has times without a zone, and instruments in several zones; set "timezone" on its source`,
      );
    const earlierVenue = this.venuesInFile.get(index);
    if (labels.venue && earlierVenue && !isSameName(earlierVenue, labels.venue))
      throw new InputError(
        `${table.path} has ${symbol} on both ${earlierVenue} and ${labels.venue}; remove "venue" from its source`,
      );
    if (labels.venue) this.venuesInFile.set(index, labels.venue);
    this.matchedAny = true;
    return index;
  }

  /** A source whose rows all belong to something else is a mistake in the scenario. */
  assertMatched(path: string): void {
    if (this.matchedAny || this.unlisted.size === 0) return;
    const held =
      [...this.unlisted].slice(0, MAX_NAMES_SHOWN).join(', ') + (this.unlisted.size > MAX_NAMES_SHOWN ? ', …' : '');
    throw new InputError(
      `${path} holds ${held}, but nothing for ${this.names([...this.instruments.keys()], ', ') || 'a scenario without instruments'}; ` +
        'make "venue" and "symbol" in the scenario match the file',
    );
  }

  /** A listed symbol on another venue may be a misspelling, so the count names that venue. */
  private onOtherVenue(venue: string): string {
    if (this.otherVenues.size < MAX_NAMES_SHOWN) this.otherVenues.add(venue);
    return this.otherVenues.has(venue) ? `rows of a listed symbol on another venue, "${venue}"` : UNLISTED;
  }

  private names(indexes: readonly number[], separator: string): string {
    return indexes
      .slice(0, MAX_NAMES_SHOWN)
      .map((index) => instrumentName(this.instruments[index]!))
      .join(separator);
  }

  private zoneFor(file: DataFile, index: number): string {
    return zoneOf(file, this.instruments[index]?.calendar ?? '24x7');
  }

  private candidates(venue: string | undefined, symbol: string | undefined): number[] {
    const ofSymbol = symbol === undefined ? [...this.instruments.keys()] : (this.bySymbol.get(loosely(symbol)) ?? []);
    const near = ofSymbol.filter((index) => venue === undefined || isSameName(venue, this.instruments[index]!.venue));
    const exact = near.filter((index) => {
      const instrument = this.instruments[index]!;
      return instrument.symbol === (symbol ?? instrument.symbol) && instrument.venue === (venue ?? instrument.venue);
    });
    return exact.length > 0 ? exact : near;
  }
}
