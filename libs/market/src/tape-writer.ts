import { BookField, EventKind, TRADE_SIZE, type Micros, type Tape } from '@tranche/contracts';

export type Level = readonly [price: number, quantity: number];

interface EventHead {
  readonly time: Micros;
  /** An index into the scenario's instruments. */
  readonly instrument: number;
}

export interface BookEntry extends EventHead {
  /** Best first. */
  readonly bids: readonly Level[];
  readonly asks: readonly Level[];
  readonly lastPrice?: number;
  readonly totalVolume?: number;
  /** In the order of `BOOK_STATISTICS`. */
  readonly statistics?: readonly number[];
}

export interface TradeEntry extends EventHead {
  readonly price: number;
  readonly quantity: number;
  /** The aggressor's: 1 buys, -1 sells, 0 is unknown. */
  readonly side?: number;
  readonly order?: number;
}

const FIRST_CAPACITY = 1_024;

/** Packs events into a tape. Prices and quantities are scaled integers. */
export class TapeWriter {
  private cells = new Float64Array(FIRST_CAPACITY);
  private used = 0;

  /** Cells written since the last `take`. */
  get length(): number {
    return this.used;
  }

  book({ time, instrument, bids, asks, lastPrice = NaN, totalVolume = NaN, statistics = [] }: BookEntry): this {
    const start = this.begin(BookField.levels + 2 * (bids.length + asks.length) + statistics.length);
    this.used += BookField.levels;
    const counts = [this.levels(bids), this.levels(asks)];
    for (const figure of statistics) this.cells[this.used++] = figure;
    this.cells.set([this.used - start, time, EventKind.book, instrument, ...counts, lastPrice, totalVolume], start);
    return this;
  }

  trade({ time, instrument, price, quantity, side = 0, order = NaN }: TradeEntry): this {
    const start = this.begin(TRADE_SIZE);
    this.cells.set([TRADE_SIZE, time, EventKind.trade, instrument, price, quantity, side, order], start);
    this.used += TRADE_SIZE;
    return this;
  }

  /** Hands over what has been written, in a buffer of its own, and starts afresh. */
  take(): Tape {
    const tape = this.cells.slice(0, this.used);
    this.used = 0;
    return tape;
  }

  private begin(size: number): number {
    if (this.used + size > this.cells.length) {
      const grown = new Float64Array(2 * (this.used + size));
      grown.set(this.cells);
      this.cells = grown;
    }
    return this.used;
  }

  private levels(levels: readonly Level[]): number {
    const start = this.used;
    for (const [price, quantity] of levels) {
      if (!(quantity > 0)) continue;
      this.cells[this.used++] = price;
      this.cells[this.used++] = quantity;
    }
    return (this.used - start) / 2;
  }
}
