import { DAY, type Micros } from '@tranche/contracts';
import { LiveQueue } from '@tranche/market';
import type { RateBackstop } from '@tranche/matching';
import type { BrokerStep, ChildRow, TradeRow } from '../stored';
import { OwnPrices } from './own-prices';

/** A closed child can be busted or corrected for this long, unless that many have closed after it. */
const KEEP_CLOSED: Micros = 7 * DAY;
const MAX_CLOSED = 100_000;
const DROPS_PER_STEP = 4;

const childKey = (id: string): string => `child ${id}`;
const tradeKey = (childId: string, id: string): string => `trade ${childId} ${id}`;
const byId = (a: ChildRow, b: ChildRow): number => (a.child.id < b.child.id ? -1 : 1);

/** The stored children of one broker with their trades, and the ways to find them. */
export class Children {
  readonly prices = new OwnPrices((id) => this.working.has(id));
  private readonly working = new Map<string, ChildRow>();
  private readonly closed = new Map<string, ChildRow>();
  private readonly trades = new Map<string, Map<string, TradeRow>>();
  private readonly byDeadline = new LiveQueue<ChildRow>(
    (a, b) => this.deadlineOf(a) - this.deadlineOf(b) || byId(a, b),
    (row) => this.working.get(row.child.id) === row,
  );
  private readonly byAge = new LiveQueue<ChildRow>(
    (a, b) => a.closedAt! - b.closedAt! || byId(a, b),
    (row) => this.closed.get(row.child.id) === row,
  );

  constructor(
    private readonly rates: RateBackstop,
    private readonly patience: Micros,
  ) {}

  get(id: string): ChildRow | undefined {
    return this.working.get(id) ?? this.closed.get(id);
  }

  /** Oldest first. */
  allWorking(): ChildRow[] {
    return [...this.working.values()].sort((a, b) => a.child.sentAt - b.child.sentAt || byId(a, b));
  }

  get deadline(): Micros {
    const row = this.byDeadline.peek();
    return row ? this.deadlineOf(row) : Infinity;
  }

  due(time: Micros): ChildRow | undefined {
    return this.deadline <= time ? this.byDeadline.peek() : undefined;
  }

  isOverdue({ askedAt = Infinity }: ChildRow, time: Micros): boolean {
    return time >= askedAt + this.patience;
  }

  trade(childId: string, id: string): TradeRow | undefined {
    return this.trades.get(childId)?.get(id);
  }

  tradesOf(childId: string): Iterable<TradeRow> {
    return this.trades.get(childId)?.values() ?? [];
  }

  load(row: ChildRow | TradeRow): void {
    if (row.kind === 'trade') {
      this.trades.set(row.childId, (this.trades.get(row.childId) ?? new Map<string, TradeRow>()).set(row.id, row));
      return;
    }
    const { id } = row.child;
    if (row.status !== 'working') {
      this.working.delete(id);
      this.closed.set(id, row);
      return this.byAge.push(row);
    }
    const wasOut = this.working.get(id)?.sent !== undefined;
    this.closed.delete(id);
    this.working.set(id, row);
    if (row.sent && !wasOut) this.prices.add(row.child);
    if (this.deadlineOf(row) < Infinity) this.byDeadline.push(row);
  }

  put(row: ChildRow | TradeRow, step: BrokerStep): void {
    this.load(row);
    step.put(row.kind === 'trade' ? tradeKey(row.childId, row.id) : childKey(row.child.id), row);
  }

  /** One goes only once its order has stored its report, and a repeat of it would be refused as late. */
  forgetOld(step: BrokerStep): void {
    for (let drops = 0; drops < DROPS_PER_STEP; drops++) {
      const row = this.byAge.peek();
      if (!row || (this.closed.size <= MAX_CLOSED && step.time < row.closedAt! + KEEP_CLOSED)) return;
      const { id, sendBy } = row.child;
      if (step.time <= sendBy || step.isSending(id)) return;
      for (const trade of this.tradesOf(id)) step.remove(tradeKey(id, trade.id));
      step.remove(childKey(id));
      this.trades.delete(id);
      this.closed.delete(id);
      this.rates.forget(row.child);
    }
  }

  private deadlineOf({ child, sent, ending, askedAt = Infinity }: ChildRow): Micros {
    const expiry = ending ? Infinity : (child.expiresAt ?? Infinity);
    return Math.min(expiry, sent ? askedAt + this.patience : child.sendBy + 1);
  }
}
