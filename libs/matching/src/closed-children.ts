import { SECOND, type Micros } from '@tranche/contracts';
import TinyQueue from 'tinyqueue';
import type { RateBackstop } from './rate-backstop';
import type { ClosedRow, SimulatorStep } from './stored';

const SWEEP_DELAY = 10 * SECOND;
const SWEEP_BATCH = 2_000;

export const childRowKey = (id: string): string => `child ${id}`;

/**
 * The last report of each closed child. It is kept until a repeat of the child would be refused as late, and until
 * its order has stored the report: before that, the answer to a repeated cancel would replace it and lose its fills.
 */
export class ClosedChildren {
  private readonly byId = new Map<string, ClosedRow>();
  private readonly bySendBy = new TinyQueue<ClosedRow>(
    [],
    (a, b) => a.sendBy - b.sendBy || (a.report.childId < b.report.childId ? -1 : 1),
  );

  constructor(
    private readonly rates: RateBackstop,
    public sweepAt: Micros,
  ) {}

  get(id: string): ClosedRow | undefined {
    return this.byId.get(id);
  }

  load(row: ClosedRow): void {
    this.byId.set(row.report.childId, row);
    this.bySendBy.push(row);
  }

  add(row: ClosedRow, step: SimulatorStep): void {
    this.load(row);
    step.put(childRowKey(row.report.childId), row);
    this.sweepAt = Math.min(this.sweepAt, Math.max(row.sendBy, step.time) + SWEEP_DELAY);
  }

  sweep(step: SimulatorStep): void {
    const unanswered: ClosedRow[] = [];
    let swept = 0;
    while (swept < SWEEP_BATCH && (this.bySendBy.peek()?.sendBy ?? Infinity) < step.time) {
      const row = this.bySendBy.pop()!;
      const { childId } = row.report;
      if (step.isSending(childId)) {
        unanswered.push(row);
        continue;
      }
      this.byId.delete(childId);
      if (row.sentAt !== undefined) this.rates.forget({ parentId: row.parentId, sentAt: row.sentAt });
      step.remove(childRowKey(childId));
      swept++;
    }
    for (const row of unanswered) this.bySendBy.push(row);
    const next = this.bySendBy.peek()?.sendBy ?? Infinity;
    this.sweepAt = swept === SWEEP_BATCH ? step.time + 1 : Math.max(next, step.time) + SWEEP_DELAY;
  }
}
