import { BOOK_STATISTICS, BookField, EventField, TradeField, type Micros, type Tape } from '@tranche/contracts';

/** What an instrument's scaled integers are divided by. */
export interface Scales {
  readonly priceScale: number;
  readonly quantityScale: number;
}

export interface Trade {
  readonly time: Micros;
  readonly price: number;
  readonly quantity: number;
  /** The aggressor's: 1 buys, -1 sells, 0 is unknown. */
  readonly side: number;
  /** The aggressor's order number, or NaN. */
  readonly order: number;
}

export interface LevelSums {
  readonly volume: number;
  /** Σ price × quantity. */
  readonly amount: number;
}

export interface BookSide {
  readonly depth: number;
  /** Level 0 is the best. NaN beyond `depth`. */
  price(level: number): number;
  quantity(level: number): number;
  /** Over all its levels. */
  sums(): LevelSums;
}

/** A figure that the feed does not have is NaN. Totals are cumulative over the day. */
export interface Snapshot extends Readonly<Record<(typeof BOOK_STATISTICS)[number], number>> {
  readonly time: Micros;
  readonly bids: BookSide;
  readonly asks: BookSide;
  readonly mid: number;
  /** 0 before the day's first trade. */
  readonly lastPrice: number;
  readonly totalVolume: number;
}

export class TradeReader implements Trade {
  time = NaN;
  price = NaN;
  quantity = NaN;
  side = NaN;
  order = NaN;

  // Dividing gives the double nearest to the decimal, so the result does not depend on the scale.
  read(tape: Tape, offset: number, { priceScale, quantityScale }: Scales): void {
    this.time = tape[offset + EventField.time]!;
    this.price = tape[offset + TradeField.price]! / priceScale;
    this.quantity = tape[offset + TradeField.quantity]! / quantityScale;
    this.side = tape[offset + TradeField.side]!;
    this.order = tape[offset + TradeField.order]!;
  }
}

class SideReader implements BookSide {
  depth = 0;
  private tape: Tape = new Float64Array(0);
  private start = 0;
  private priceScale = NaN;
  private quantityScale = NaN;

  /** Gives the offset after its levels. */
  read(tape: Tape, start: number, depth: number, scales: Scales): number {
    this.tape = tape;
    this.start = start;
    this.depth = depth;
    this.priceScale = scales.priceScale;
    this.quantityScale = scales.quantityScale;
    return start + 2 * depth;
  }

  price(level: number): number {
    return level < this.depth ? this.tape[this.start + 2 * level]! / this.priceScale : NaN;
  }

  quantity(level: number): number {
    return level < this.depth ? this.tape[this.start + 2 * level + 1]! / this.quantityScale : NaN;
  }

  sums(): LevelSums {
    const { tape, start, depth, priceScale, quantityScale } = this;
    let volume = 0;
    let amount = 0;
    for (let at = start; at < start + 2 * depth; at += 2) {
      const quantity = tape[at + 1]! / quantityScale;
      volume += quantity;
      amount += quantity * (tape[at]! / priceScale);
    }
    return { volume, amount };
  }
}

const NO_STATISTICS = new Float64Array(BOOK_STATISTICS.length).fill(NaN);

export class SnapshotReader implements Snapshot {
  readonly bids = new SideReader();
  readonly asks = new SideReader();
  time = NaN;
  mid = NaN;
  lastPrice = NaN;
  totalVolume = NaN;
  openPrice = NaN;
  highPrice = NaN;
  lowPrice = NaN;
  totalAmount = NaN;
  totalTrades = NaN;
  totalBuyVolume = NaN;
  totalSellVolume = NaN;
  buyAvgPrice = NaN;
  sellAvgPrice = NaN;

  get isEmpty(): boolean {
    return this.bids.depth + this.asks.depth === 0 && !(this.lastPrice > 0);
  }

  read(tape: Tape, offset: number, scales: Scales): void {
    const { bids, asks } = this;
    const asksAt = bids.read(tape, offset + BookField.levels, tape[offset + BookField.bidCount]! | 0, scales);
    const end = asks.read(tape, asksAt, tape[offset + BookField.askCount]! | 0, scales);
    this.time = tape[offset + EventField.time]!;
    this.mid = (bids.price(0) + asks.price(0)) / 2;
    this.lastPrice = tape[offset + BookField.lastPrice]! / scales.priceScale;
    this.totalVolume = tape[offset + BookField.totalVolume]! / scales.quantityScale;
    if (end < offset + tape[offset]!) this.readStatistics(tape, end);
    else this.readStatistics(NO_STATISTICS, 0);
  }

  /** In the order of `BOOK_STATISTICS`. Stores by a computed name would take most of a snapshot's time. */
  private readStatistics(cells: Float64Array, at: number): void {
    this.openPrice = cells[at]!;
    this.highPrice = cells[at + 1]!;
    this.lowPrice = cells[at + 2]!;
    this.totalAmount = cells[at + 3]!;
    this.totalTrades = cells[at + 4]!;
    this.totalBuyVolume = cells[at + 5]!;
    this.totalSellVolume = cells[at + 6]!;
    this.buyAvgPrice = cells[at + 7]!;
    this.sellAvgPrice = cells[at + 8]!;
  }
}
