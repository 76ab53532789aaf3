import { BookField, EventField, EventKind, TRADE_SIZE, TradeField, type Micros } from '@tranche/contracts';
import type { Run } from './merge-runs';
import type { Spool } from './spool';

export interface Written extends Omit<Run, 'instruments'> {
  readonly count: number;
  /** The time of each instrument's last event, or 0. */
  readonly endsAt: Float64Array;
}

/** Writes one file's events of one kind into a spool, and keeps their totals. */
export class EventWriter {
  private count = 0;
  private firstTime: Micros = 0;
  private readonly endsAt: Float64Array;

  constructor(
    readonly spool: Spool,
    private readonly start: number,
    instrumentCount: number,
  ) {
    spool.rewind(start);
    this.endsAt = new Float64Array(instrumentCount);
  }

  get written(): Written {
    const { spool, start, firstTime, count, endsAt } = this;
    return { spool, start, end: spool.length, firstTime, count, endsAt };
  }

  trade(time: Micros, instrument: number, price: number, quantity: number, side: number, order: number): void {
    const cells = this.spool.reserve(TRADE_SIZE);
    const at = this.spool.used;
    cells[at + TradeField.price] = price;
    cells[at + TradeField.quantity] = quantity;
    cells[at + TradeField.side] = side;
    cells[at + TradeField.order] = order;
    this.commit(time, EventKind.trade, instrument, TRADE_SIZE);
  }

  /** Completes the book whose levels were written from `spool.used + BookField.levels` on. */
  book(
    time: Micros,
    instrument: number,
    bids: number,
    asks: number,
    lastPrice = NaN,
    totalVolume = NaN,
    extraCells = 0,
  ): void {
    const { cells, used: at } = this.spool;
    cells[at + BookField.bidCount] = bids;
    cells[at + BookField.askCount] = asks;
    cells[at + BookField.lastPrice] = lastPrice;
    cells[at + BookField.totalVolume] = totalVolume;
    this.commit(time, EventKind.book, instrument, BookField.levels + 2 * (bids + asks) + extraCells);
  }

  private commit(time: Micros, kind: number, instrument: number, size: number): void {
    const { cells, used: at } = this.spool;
    cells[at + EventField.size] = size;
    cells[at + EventField.time] = time;
    cells[at + EventField.kind] = kind;
    cells[at + EventField.instrument] = instrument;
    this.spool.used += size;
    if (this.count++ === 0) this.firstTime = time;
    this.endsAt[instrument] = time;
  }
}
