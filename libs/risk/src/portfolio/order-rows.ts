import { DAY, MINUTE } from '@tranche/contracts';
import { LiveQueue } from '@tranche/market';
import type { OpenTotals } from './open-totals';
import type { OrderRow, PortfolioStep } from './stored';

/**
 * A tombstone goes once it is older than `age` and `newer` others have come after it, by either rule. Only a letter's
 * latest version is ever sent again, so an old one is late by the network's delay at most, even in a fast replay.
 */
const TOMBSTONE_RULES = [
  { age: 7 * DAY, newer: 10_000 },
  { age: 10 * MINUTE, newer: 100_000 },
] as const;
const DROPS_PER_STEP = 4;

const keyOf = (id: string): string => `order ${id}`;

/** What has been counted of each order. A finished one leaves a tombstone, so that a late message is known as late. */
export class OrderRows {
  readonly live = new Map<string, OrderRow>();
  private readonly tombstones = new Map<string, OrderRow>();
  private readonly byAge = new LiveQueue<OrderRow>(
    (a, b) => a.finishedAt! - b.finishedAt! || (a.id < b.id ? -1 : 1),
    (row) => this.tombstones.get(row.id) === row,
  );

  constructor(private readonly totals: OpenTotals) {}

  get(id: string): OrderRow | undefined {
    return this.live.get(id) ?? this.tombstones.get(id);
  }

  load(row: OrderRow): void {
    this.totals.replace(row.id, this.live.get(row.id)?.legs ?? [], row.legs);
    if (row.finishedAt === undefined) {
      this.tombstones.delete(row.id);
      this.live.set(row.id, row);
    } else {
      this.live.delete(row.id);
      this.tombstones.set(row.id, row);
      this.byAge.push(row);
    }
  }

  put(row: OrderRow, step: PortfolioStep): void {
    this.load(row);
    step.put(keyOf(row.id), row);
    if (row.finishedAt !== undefined) this.dropOldTombstones(step);
  }

  private dropOldTombstones(step: PortfolioStep): void {
    for (let drops = 0; drops < DROPS_PER_STEP; drops++) {
      const { id, finishedAt } = this.byAge.peek()!;
      const isDue = TOMBSTONE_RULES.some(
        ({ age, newer }) => this.tombstones.size > newer && step.time - finishedAt! > age,
      );
      if (!isDue) return;
      this.tombstones.delete(id);
      step.remove(keyOf(id));
    }
  }
}
