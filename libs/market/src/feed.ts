import {
  BookField,
  Decimal,
  TradeField,
  unscale,
  type Instrument,
  type Micros,
  type Quote,
  type Side,
  type Tape,
} from '@tranche/contracts';
import { Book } from './book';
import { TradedTotals, type TotalsSnapshot } from './traded-totals';

const HALF = new Decimal('0.5');

/** One instrument's latest book and totals, as plain JSON. */
export interface FeedSnapshot {
  readonly format: 1;
  /** The book's cells, with null for NaN. */
  readonly book: readonly (number | null)[] | null;
  readonly totals: TotalsSnapshot;
}

/** An actor that gets `{ type: 'book' }` and `{ type: 'trade' }` for the events that it wants. */
export interface Follower {
  readonly address: string;
  /** Asked outside any step, once the event is in `Ticks`, so it may change nothing. */
  wants(isBook: boolean, time: Micros): boolean;
}

/** What a venue reads on a tick, in scaled integers. It is overwritten by the next event. */
export interface Ticks {
  readonly book: Book;
  /** How far the latest book's cumulative volume is above the one before. */
  readonly intervalVolume: number;
  readonly tradePrice: number;
  readonly tradeQuantity: number;
  /** The aggressor's: 1 buys, -1 sells, 0 is unknown. */
  readonly tradeSide: number;
  follower: Follower | undefined;
}

/** The latest that is known of one instrument. */
export class Feed implements Ticks {
  readonly book = new Book();
  readonly totals: TradedTotals;
  intervalVolume = 0;
  tradePrice = NaN;
  tradeQuantity = 0;
  tradeSide = 0;
  follower: Follower | undefined;
  private cachedQuote: Quote | undefined;

  constructor(
    readonly instrument: Instrument,
    readonly endsAt: Micros,
  ) {
    this.totals = new TradedTotals(instrument);
  }

  takeBook(tape: Tape, offset: number): void {
    const { book } = this;
    book.pointAt(tape, offset);
    this.cachedQuote = undefined;
    const totalVolume = tape[offset + BookField.totalVolume]!;
    this.intervalVolume = Number.isNaN(totalVolume)
      ? 0
      : this.totals.addTotalVolume(book.lastPrice || book.mid || 0, totalVolume);
  }

  takeTrade(tape: Tape, offset: number): void {
    this.tradePrice = tape[offset + TradeField.price]!;
    this.tradeQuantity = tape[offset + TradeField.quantity]!;
    this.tradeSide = tape[offset + TradeField.side]!;
    this.totals.addTrade(this.tradePrice, this.tradeQuantity);
  }

  quote(): Quote | undefined {
    if (!this.book.exists) return undefined;
    if (this.cachedQuote) return this.cachedQuote;
    const [bid, ask] = [this.best('buy'), this.best('sell')];
    return (this.cachedQuote = { time: this.book.time, bid, ask, mid: bid && ask && bid.plus(ask).times(HALF) });
  }

  snapshot(): FeedSnapshot {
    const book = this.book.exists ? Array.from(this.book.cells(), (cell) => (Number.isNaN(cell) ? null : cell)) : null;
    return { format: 1, book, totals: this.totals.snapshot() };
  }

  restore({ book, totals }: FeedSnapshot): void {
    this.totals.restore(totals);
    if (!book) return;
    this.book.pointAt(
      Float64Array.from(book, (cell) => cell ?? NaN),
      0,
    );
    this.book.copyOut();
    this.cachedQuote = undefined;
  }

  private best(side: Side): Decimal | undefined {
    return this.book.depth(side) > 0 ? unscale(this.book.price(side, 0), this.instrument.priceDecimals) : undefined;
  }
}
