import type { Side } from '@tranche/contracts';
import type { Book } from '@tranche/market';
import type { DebtRow, QueueRow, SimulatorStep } from './stored';

/** Rows by side and price, which follow the size that is displayed there. They are the same in memory and journal. */
export abstract class LevelRows<Row extends DebtRow | QueueRow> {
  private readonly rows = new Map<number, Row>();

  get isEmpty(): boolean {
    return this.rows.size === 0;
  }

  get(side: Side, price: number): Row | undefined {
    return this.rows.get(placeOf(side, price));
  }

  load(row: Row): void {
    this.rows.set(placeOf(row.side, row.price), row);
  }

  put(row: Row, step: SimulatorStep): void {
    this.load(row);
    step.put(keyOf(row), row);
  }

  remove(row: Row, step: SimulatorStep): void {
    this.rows.delete(placeOf(row.side, row.price));
    step.remove(keyOf(row));
  }

  isOutdatedBy(book: Book): boolean {
    if (this.isEmpty) return false;
    for (const row of this.rows.values()) if (this.revised(row, book) !== row) return true;
    return false;
  }

  revise(book: Book, step: SimulatorStep): void {
    for (const row of this.rows.values()) {
      const revised = this.revised(row, book);
      if (revised === undefined) this.remove(row, step);
      else if (revised !== row) this.put(revised, step);
    }
  }

  /** The row as a new book leaves it: the same object if unchanged, and undefined if it is gone. */
  protected abstract revised(row: Row, book: Book): Row | undefined;
}

/** Prices are never negative, so the sells can have the numbers below zero. */
const placeOf = (side: Side, price: number): number => (side === 'buy' ? price : -1 - price);

const keyOf = ({ kind, side, price }: DebtRow | QueueRow): string => `${kind} ${side} ${price}`;
