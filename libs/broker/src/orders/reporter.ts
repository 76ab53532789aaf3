import {
  Decimal,
  orderAddress,
  totalsBy,
  type ChildStatus,
  type Corrections,
  type Execution,
  type ExecutionReport,
  type FixVenue,
} from '@tranche/contracts';
import { fillEventOf } from '@tranche/matching';
import type { BrokerStep, ChildRow, CorrectionsRow } from '../stored';
import type { Children } from './children';

export interface News {
  readonly reason?: string;
  readonly fills?: readonly Execution[];
}

const slotOf = (parentId: string): string => `corrections ${parentId}`;

/** Stores what has happened to a child, and tells its order. */
export class Reporter {
  private readonly pending = new Map<string, CorrectionsRow>();

  constructor(
    private readonly settings: FixVenue,
    private readonly children: Children,
    public corrections: number,
  ) {}

  load(row: CorrectionsRow): void {
    this.pending.set(row.parentId, row);
  }

  close(row: ChildRow, status: ChildStatus, reason: string | undefined, step: BrokerStep): void {
    this.tell({ ...row, status }, { reason }, step);
  }

  tell(changed: ChildRow, { reason, fills = [] }: News, step: BrokerStep): void {
    const { child, status, totals, report: last } = changed;
    const row = { ...changed, closedAt: status === 'working' ? undefined : (changed.closedAt ?? step.time) };
    for (const fill of fills) step.emit(fillEventOf(child, fill));
    if (last && last.status !== 'working') return this.correct(row, last, step);
    const version = (last?.version ?? 0) + 1;
    const head = { type: 'report', childId: child.id, version, time: step.time } as const;
    const report: ExecutionReport = { ...head, status, reason, ...totals, fills };
    this.children.put({ ...row, report }, step);
    step.send(orderAddress(child.parentId), child.id, report);
  }

  repeat({ child, report }: ChildRow, step: BrokerStep): void {
    if (report && !step.isSending(child.id)) step.send(orderAddress(child.parentId), child.id, report);
  }

  alert(code: string, text: string, row: ChildRow | undefined, step: BrokerStep): void {
    const about = row && { orderId: row.child.parentId, portfolio: row.child.portfolio };
    const message = `${this.settings.venue}: ${row ? `child ${row.child.id} ` : ''}${text}`;
    step.emit({ type: 'alert', time: step.time, code, message, ...about });
  }

  /** Waits while a bust has the child working again, or the order would send the same quantity a second time. */
  private correct(row: ChildRow, closing: ExecutionReport, step: BrokerStep): void {
    const { child, totals, corrected = closing } = row;
    const change = totalsBy((name) => new Decimal(totals[name]).minus(corrected[name]).toFixed());
    if (row.status === 'working' || Object.values(change).every((figure) => figure === '0'))
      return this.children.put(row, step);
    this.children.put({ ...row, corrected: totals }, step);
    this.forgetDelivered(step);
    const { parentId } = child;
    const correction = { number: ++this.corrections, child, closing, change, filledQuantity: totals.filledQuantity };
    const corrections = [...(this.pending.get(parentId)?.corrections ?? []), correction];
    const pending: CorrectionsRow = { kind: 'corrections', parentId, corrections };
    this.load(pending);
    step.put(slotOf(parentId), pending);
    step.send(orderAddress(parentId), slotOf(parentId), { type: 'corrections', corrections } satisfies Corrections);
  }

  private forgetDelivered(step: BrokerStep): void {
    for (const parentId of this.pending.keys()) {
      if (step.isSending(slotOf(parentId))) continue;
      this.pending.delete(parentId);
      step.remove(slotOf(parentId));
    }
  }
}
