import type { Side, SimulatorSettings } from '@tranche/contracts';
import type { Book } from '@tranche/market';
import { LevelRows } from './level-rows';
import { Ratio } from './ratio';
import type { DebtRow, SimulatorStep } from './stored';

/** What we have taken from displayed levels. A recorded book does not know of it, and goes on showing that size. */
export class Debts extends LevelRows<DebtRow> {
  private readonly ratio: Ratio;

  constructor(private readonly settings: SimulatorSettings) {
    super();
    this.ratio = new Ratio(settings.bookRatio);
  }

  /** What a level of this displayed size has left for us; 0 or less if nothing. */
  offered(side: Side, price: number, size: number): number {
    const debt = this.get(side, price);
    return debt ? this.beyond(debt, size) : this.ratio.of(size);
  }

  take(side: Side, price: number, quantity: number, step: SimulatorStep): void {
    const { size = 0, taken = 0 } = this.get(side, price) ?? {};
    this.put({ kind: 'debt', side, price, size, taken: taken + quantity }, step);
  }

  protected revised(debt: DebtRow, book: Book): DebtRow | undefined {
    const size = this.settings.refill === 'added' ? book.sizeAt(debt.side, debt.price) : 0;
    if (size === 0) return undefined;
    return this.beyond(debt, size) < 0 ? { ...debt, size, taken: 0 } : debt;
  }

  private beyond(debt: DebtRow, size: number): number {
    return size < debt.size ? -1 : this.ratio.of(size - debt.size) - debt.taken;
  }
}
