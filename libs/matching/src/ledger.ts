import { orderAddress, type ChildStatus } from '@tranche/contracts';
import { childRowKey, type ClosedChildren } from './closed-children';
import type { FillPricing, Match } from './fill-pricing';
import type { OpenChild } from './open-child';
import type { Instruction, SimulatorStep } from './stored';
import { cancelledUnseen, fillEventOf } from './venue-words';

/** Records what happens to children. Each one that a step changes gets one row and one report, at the step's end. */
export class Ledger {
  readonly open = new Map<string, OpenChild>();
  private readonly changed: OpenChild[] = [];

  constructor(
    private readonly closed: ClosedChildren,
    private readonly pricing: FillPricing,
  ) {}

  knows(id: string): boolean {
    return this.open.has(id) || this.closed.get(id) !== undefined;
  }

  accept(child: OpenChild): void {
    this.open.set(child.order.id, child);
    this.touch(child);
  }

  touch(child: OpenChild): void {
    if (!child.isChanged) this.changed.push(child);
    child.isChanged = true;
  }

  fill(child: OpenChild, match: Match, step: SimulatorStep): void {
    const { side } = child.order;
    const { execution, totals } = this.pricing.price(match, side, child.timeOf(step.time), child.totals);
    child.totals = totals;
    child.fills.push(execution);
    child.remaining -= match.quantity;
    this.touch(child);
    step.emit(fillEventOf(child.order, execution));
  }

  close(child: OpenChild, status: ChildStatus, reason?: string): void {
    child.status = status;
    child.reason = reason;
    this.touch(child);
  }

  /** Closes an id whose child has not come, so that it is not taken if it still does. */
  closeUnseen({ childId, parentId, sendBy }: Extract<Instruction, { type: 'cancel' }>, step: SimulatorStep): void {
    const report = cancelledUnseen(childId, step.time);
    this.closed.add({ kind: 'closed', parentId, sendBy, report }, step);
    step.send(orderAddress(parentId), childId, report);
  }

  /** Sends a child's last report again, unless it is on its way. A cancel that came too late is told so. */
  repeatReport(id: string, isCancel: boolean, step: SimulatorStep): void {
    const open = this.open.get(id);
    if (open?.isChanged || step.isSending(id)) return;
    const known = open ? { parentId: open.order.parentId, report: open.report! } : this.closed.get(id);
    if (!known) return;
    const { status, reason } = known.report;
    const isTooLate = isCancel && status !== 'cancelled' && reason === undefined;
    const report = isTooLate ? { ...known.report, reason: `cancel rejected: already ${status}` } : known.report;
    step.send(orderAddress(known.parentId), id, report);
  }

  flush(step: SimulatorStep): void {
    if (this.changed.length === 0) return;
    for (const child of this.changed.splice(0)) {
      const { order, sequence, resting } = child;
      const { id, parentId, sentAt, sendBy } = order;
      const report = child.nextReport(step.time);
      if (report.status === 'working') {
        step.put(childRowKey(id), { kind: 'open', child: order, sequence, resting, report });
      } else {
        this.open.delete(id);
        this.closed.add({ kind: 'closed', parentId, sentAt, sendBy, report }, step);
      }
      step.send(orderAddress(parentId), id, report);
    }
  }
}
