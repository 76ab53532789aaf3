import {
  addTo,
  differenceOf,
  NO_FILLS,
  totalsBy,
  type DecimalText,
  type ExecutionReport,
  type FillTotals,
} from '@tranche/contracts';
import { childOrderOf, POLL_AFTER } from './children';
import { copyOfChild } from './copies';
import type { LegName, Order, WorkingChild } from './order';
import { amountOf, minimumAmount, remainingAmount, unfilledQuantity } from './sizing';
import type { Turn } from './turn';

/** A report counts only if it is newer than the last, and only by what it adds to that one's totals. */
export function isNews(order: Readonly<Order>, report: ExecutionReport): boolean {
  return order.children.some((child) => child.id === report.childId && child.version < report.version);
}

export function bookReport(turn: Turn, report: ExecutionReport): void {
  const { order } = turn;
  const index = order.children.findIndex((child) => child.id === report.childId);
  const before = order.children[index]!;
  const child = copyOfChild(before);
  child.version = report.version;
  child.filled = bookFills(turn, before, report);
  child.pollAt = turn.time + POLL_AFTER;
  child.cancelRejected = before.cancelling && report.reason !== undefined ? true : undefined;
  noteSetback(turn, child, report);
  if (report.status === 'working') {
    order.children = order.children.with(index, child);
    return;
  }
  order.children = order.children.toSpliced(index, 1);
  if (child.leg === 'open') noteWhatIsLeft(turn, child);
  if (child.leg === 'open' && child.cancelling === 'amend') noteDisplaced(turn, child);
  const { status, filledQuantity, time: closedAt, reason } = report;
  turn.step.emit({ type: 'child', child: childOrderOf(order, child), status, filledQuantity, closedAt, reason });
}

function bookFills(turn: Turn, child: WorkingChild, report: ExecutionReport): FillTotals | undefined {
  const { order } = turn;
  const known = child.filled ?? NO_FILLS;
  const isSame = report.filledQuantity === known.filledQuantity && report.filledValue === known.filledValue;
  if (isSame && report.fees === known.fees) return child.filled;
  const sum = order.filled[child.leg] ?? NO_FILLS;
  const filledNotional = addChange(sum.filledNotional, known.filledNotional, report.filledNotional);
  // Only an inverse contract's value differs from its notional.
  const isLinear = [sum, known, report].every((totals) => totals.filledValue === totals.filledNotional);
  const totals: FillTotals = {
    filledQuantity: addChange(sum.filledQuantity, known.filledQuantity, report.filledQuantity),
    filledNotional,
    filledValue: isLinear ? filledNotional : addChange(sum.filledValue, known.filledValue, report.filledValue),
    makerQuantity: addChange(sum.makerQuantity, known.makerQuantity, report.makerQuantity),
    fees: addChange(sum.fees, known.fees, report.fees),
  };
  noteFilled(turn, child.leg, totals);
  return totalsBy((name) => report[name]);
}

/** A bust can leave a leg with nothing, and so with no average price. */
export function noteFilled(turn: Turn, leg: LegName, sum: FillTotals): void {
  const { order } = turn;
  const totals = sum.filledQuantity === '0' ? undefined : sum;
  order.filled = order.offsets ? { ...order.filled, [leg]: totals } : { open: totals };
  if (order.offsets) order.lastFillAt = turn.time;
  turn.exposureChanged = true;
}

function addChange(sum: DecimalText, from: DecimalText, to: DecimalText): DecimalText {
  if (from === to) return sum;
  if (sum === from) return to;
  return addTo(sum, differenceOf(to, from));
}

function noteSetback({ order, time }: Turn, { leg, cancelling }: WorkingChild, report: ExecutionReport): void {
  const { status } = report;
  const previous = order.setbacks?.[leg];
  // A child that we cancelled unseen says nothing about what the venue would accept.
  if (cancelling && (status === 'cancelled' || status === 'expired')) return;
  if (status !== 'working' && status !== 'filled') {
    const rejects = status === 'rejected' ? (previous?.rejects ?? 0) + 1 : 0;
    order.setbacks = { ...order.setbacks, [leg]: { reason: report.reason ?? status, rejects, at: time } };
  } else if (previous) {
    order.setbacks = { ...order.setbacks, [leg]: undefined };
  }
}

export function noteWhatIsLeft(turn: Turn, closed: Pick<WorkingChild, 'price'>): void {
  const { order } = turn;
  order.exhausted = remainingAmount(order).lt(minimumAmount(order, turn.instrument(), closed.price)) || undefined;
}

function noteDisplaced(turn: Turn, closed: WorkingChild): void {
  const { order } = turn;
  const unfilled = amountOf(order, turn.instrument(), unfilledQuantity(closed), closed.price);
  order.displaced = addTo(order.displaced ?? '0', unfilled);
}
