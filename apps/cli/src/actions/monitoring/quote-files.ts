import { fromIso, InputError, timeSchema, toIso, type Micros } from '@tranche/contracts';
import { TextSpool, validate } from '@tranche/datafiles';
import { readLimits, readQuotes, readTrades } from '@tranche/datafiles/monitoring';
import { calendarOf } from '@tranche/market';
import {
  QuoteBoard,
  quoteSettingsSchema,
  type LimitAlert,
  type PriceLimits,
  type QuoteSettings,
  type SymbolBook,
} from '@tranche/monitoring';
import { jsonLine, note, toStdout } from '@tranche/reports/stdout';
import * as z from 'zod';
import type { RemoteFlags } from '../../remote/session';
import type { SourceFlags } from '../../source-flags';
import { flagName, reportSkipped, sourceFromFlags } from '../sources';
import { readEach } from './data-files';

interface QuoteFlags extends SourceFlags, Partial<QuoteSettings> {
  readonly quotes?: string[];
}

export interface AlertFlags extends QuoteFlags {
  readonly limits?: string;
}

export interface NbboFlags extends QuoteFlags, RemoteFlags {
  readonly trades?: string[];
  readonly at?: string;
  readonly changes?: boolean;
  readonly csv?: boolean;
  readonly live?: boolean;
}

/** Plays files into a board. A file may have to be begun again, and then the board and the output go back with it. */
class Player {
  readonly lines = new TextSpool('results');
  board: QuoteBoard;
  private readonly settings: QuoteSettings;
  private readonly timezone: string;

  constructor(
    private readonly flags: QuoteFlags,
    private readonly limits: readonly PriceLimits[] = [],
    private readonly until: Micros = Infinity,
  ) {
    this.settings = validate(quoteSettingsSchema.strip(), flags, '', flagName);
    this.timezone = calendarOf(this.settings.calendar).timezone;
    this.board = new QuoteBoard(this.settings, this.onAlert, [], limits);
  }

  get books(): SymbolBook[] {
    const seen = [...this.board.books.values()].filter(({ quotedAt, prices }) => quotedAt > 0 || prices.count > 0);
    return seen.sort((a, b) => (a.symbol < b.symbol ? -1 : 1));
  }

  async playQuotes(paths: readonly string[], printsChanges = false): Promise<void> {
    const skipped = await readEach(paths, this.flags, (file) => {
      const rewind = this.mark();
      return readQuotes(file, this.timezone, () => ({
        board: rewind(),
        until: this.until,
        afterQuote: printsChanges ? changePrinter(this.board, this.lines) : undefined,
      }));
    });
    reportSkipped(skipped);
  }

  async playTrades(paths: readonly string[]): Promise<void> {
    const skipped = await readEach(paths, this.flags, (file) => {
      const rewind = this.mark();
      return readTrades(file, this.timezone, () => {
        const board = rewind();
        return (time, symbol, price, size) => {
          if (!board.isInHours(time)) return 'trades outside regular hours';
          if (time <= this.until) board.traded(board.bookOf(symbol), price, size);
        };
      });
    });
    reportSkipped(skipped);
  }

  private readonly onAlert = (alert: LimitAlert): void =>
    this.lines.add(jsonLine({ ...alert, time: toIso(alert.time) }));

  private mark(): () => QuoteBoard {
    const stored = [...this.board.books.values()].map((book) => book.stored);
    const dropLines = this.lines.mark();
    return () => {
      dropLines();
      return (this.board = new QuoteBoard(this.settings, this.onAlert, stored, this.limits));
    };
  }
}

function changePrinter({ books }: QuoteBoard, lines: TextSpool): (book: SymbolBook) => void {
  const topOf = ({ bestBid: bid, bestAsk: ask }: SymbolBook): string =>
    `${bid?.bid} ${bid?.bidSize} ${ask?.ask} ${ask?.askSize} ${bid?.exchange}\n${ask?.exchange}`;
  const printed = new Map([...books.values()].map((book) => [book, topOf(book)]));
  return (book) => {
    const top = topOf(book);
    if (printed.get(book) !== top) lines.add(jsonLine(book.best));
    printed.set(book, top);
  };
}

export async function alerts(flags: AlertFlags): Promise<void> {
  if (!flags.quotes || !flags.limits)
    throw new InputError('give --quotes and --limits; for a running system, use "tranche alerts list"');
  const limits = await readLimits(flags.limits, sourceFromFlags(flags.limits, flags).decimal);
  const player = new Player(flags, limits);
  await player.playQuotes(flags.quotes);
  await toStdout(player.lines.read());
  const unquoted = limits.map(({ symbol }) => symbol).filter((symbol) => !player.board.books.get(symbol)?.quotedAt);
  if (unquoted.length > 0)
    note(`Symbols with limits and no quote: ${unquoted.length}, such as ${unquoted.slice(0, 10).join(', ')}.`);
}

export async function nbbo(flags: NbboFlags): Promise<void> {
  if (!flags.quotes) throw new InputError('give --quotes, or --live for a running system');
  const { at } = validate(z.object({ at: timeSchema.optional() }), flags, '', flagName);
  const player = new Player(flags, [], at === undefined ? Infinity : fromIso(at));
  await player.playQuotes(flags.quotes, flags.changes);
  if (flags.changes) return toStdout(player.lines.read());
  await player.playTrades(flags.trades ?? []);
  await (
    await import('./nbbo-text')
  ).printNbbo(
    player.books.map((book) => book.nbbo),
    flags,
  );
}
