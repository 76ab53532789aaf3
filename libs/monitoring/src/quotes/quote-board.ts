import { calendarNameSchema, seconds, type DecimalText, type Micros } from '@tranche/contracts';
import { calendarOf, type Calendar } from '@tranche/market';
import * as z from 'zod';
import type { PriceLimits, TrackerName } from './limits';
import { decimalText, SymbolBook, type ExchangeQuote, type StoredBook } from './symbol-book';
import type { Tracker, TrackerState } from './tracker';

export const quoteSettingsSchema = z.strictObject({
  maxQuoteAgeSeconds: z.number().positive().optional(),
  /** Leaves out quotes and trades from outside the calendar's sessions. */
  regularHours: z.boolean().default(false),
  calendar: calendarNameSchema.default('us-equity'),
});
export type QuoteSettings = z.output<typeof quoteSettingsSchema>;

export interface LimitAlert {
  readonly time: Micros;
  readonly symbol: string;
  readonly tracker: TrackerName;
  readonly state: TrackerState;
  readonly value: DecimalText;
}

/** The NBBO of every symbol, with its trade statistics and the trackers that watch it. */
export class QuoteBoard {
  readonly books = new Map<string, SymbolBook>();
  readonly limits = new Map<string, PriceLimits>();
  private maxAge: Micros = Infinity;
  private hours: Calendar | undefined;

  constructor(
    settings: QuoteSettings,
    private readonly onAlert: (alert: LimitAlert) => void,
    stored: Iterable<StoredBook> = [],
    limits: Iterable<PriceLimits> = [],
  ) {
    this.configure(settings);
    for (const row of limits) this.limits.set(row.symbol, row);
    for (const book of stored) this.add(new SymbolBook(book.symbol, book));
  }

  configure({ maxQuoteAgeSeconds = Infinity, regularHours, calendar }: QuoteSettings): void {
    this.maxAge = seconds(maxQuoteAgeSeconds);
    this.hours = regularHours ? calendarOf(calendar) : undefined;
  }

  bookOf(symbol: string): SymbolBook {
    return this.books.get(symbol) ?? this.add(new SymbolBook(symbol));
  }

  isInHours(time: Micros): boolean {
    return this.hours === undefined || this.hours.isOpen(time);
  }

  /** Takes a quote of the book that has just been written over. The trackers do not see one again that they have seen. */
  quoted(book: SymbolBook, quote: ExchangeQuote, isNew = true): void {
    book.update(quote, this.maxAge);
    if (isNew) this.track(book, quote.time);
  }

  traded(book: SymbolBook, price: number, size: number): void {
    book.prices.add(price);
    book.sizes.add(size);
  }

  /** Takes effect at once, on the NBBO as it stands. */
  setLimits(symbol: string, limits: PriceLimits | undefined, time: Micros): void {
    if (limits) this.limits.set(symbol, limits);
    else this.limits.delete(symbol);
    const book = this.books.get(symbol);
    if (book) this.track(this.add(book), Math.max(time, book.quotedAt));
  }

  private add(book: SymbolBook): SymbolBook {
    this.books.set(book.symbol, book);
    book.bidTracker.setLimits(this.limits.get(book.symbol));
    book.askTracker.setLimits(this.limits.get(book.symbol));
    return book;
  }

  private track({ symbol, bestBid, bestAsk, bidTracker, askTracker }: SymbolBook, time: Micros): void {
    if (bestBid && bidTracker.take(bestBid.bid)) this.raise(time, symbol, bidTracker, bestBid.bid);
    if (bestAsk && askTracker.take(bestAsk.ask)) this.raise(time, symbol, askTracker, bestAsk.ask);
  }

  private raise(time: Micros, symbol: string, { name, state }: Tracker, value: number): void {
    this.onAlert({ time, symbol, tracker: name, state, value: decimalText(value) });
  }
}
