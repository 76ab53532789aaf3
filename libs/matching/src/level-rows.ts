import type { Side } from '@tranche/contracts';
import type { DebtRow, QueueRow, SimulatorStep } from './stored';

/** Rows by side and price, kept the same in memory and in the journal. */
export class LevelRows<Row extends DebtRow | QueueRow> {
  readonly buy = new Map<number, Row>();
  readonly sell = new Map<number, Row>();

  get isEmpty(): boolean {
    return this.buy.size + this.sell.size === 0;
  }

  get(side: Side, price: number): Row | undefined {
    return this[side].get(price);
  }

  load(row: Row): void {
    this[row.side].set(row.price, row);
  }

  put(row: Row, step: SimulatorStep): void {
    this.load(row);
    step.put(keyOf(row), row);
  }

  remove(row: Row, step: SimulatorStep): void {
    this[row.side].delete(row.price);
    step.remove(keyOf(row));
  }
}

const keyOf = ({ kind, side, price }: DebtRow | QueueRow): string => `${kind} ${side} ${price}`;
