import {
  addTo,
  brokerAddress,
  differenceOf,
  MINUTE,
  NO_FILLS,
  SECOND,
  textOf,
  totalsBy,
  venueAddress,
  type ChildOrder,
  type Decimal,
  type DecimalText,
  type ExecutionReport,
  type FillTotals,
  type Micros,
  type TimeInForce,
  type VenueMessage,
} from '@tranche/contracts';
import { countTowardsPace } from './gates';
import { copyOfChild, instrumentRefOf, sideOf, type LegName, type Order, type WorkingChild } from './order';
import { amountOf, minimumAmount, remainingAmount, unfilledQuantity } from './sizing';
import type { Turn } from './turn';

const SEND_WITHIN: Micros = 30 * SECOND;
const POLL_AFTER: Micros = MINUTE;

export function sendChild(turn: Turn, leg: LegName, price: Decimal, quantity: Decimal, timeInForce: TimeInForce): void {
  const { order, time } = turn;
  const working: WorkingChild = {
    id: `${order.request.id}_${++order.childCount}`,
    leg,
    price: textOf(price),
    quantity: textOf(quantity),
    timeInForce,
    sentAt: time,
    // The venue ends it by itself, so that an outage here cannot let it fill after the window.
    expiresAt: leg === 'open' ? order.terms.endAt : undefined,
    generation: leg === 'open' ? order.generation : turn.world.kills.generation,
    version: -1,
    filled: undefined,
    pollAt: time + POLL_AFTER,
    cancelling: undefined,
    cancelRejected: undefined,
  };
  order.children = order.children.toSpliced(order.children.length, 0, working);
  countTowardsPace(turn);
  const child = childOrderOf(order, working);
  tellVenue(turn, working, { type: 'child', child });
  turn.step.emit({ type: 'child', child, status: 'working', filledQuantity: '0' });
}

/** Asks the venue to cancel. The children stay working, and their quantity taken, until it has closed them. */
export function cancelChildren(
  turn: Turn,
  which: (child: WorkingChild) => boolean,
  cancelling: WorkingChild['cancelling'] = 'cancel',
): void {
  changeChildren(turn, (child) => {
    if (child.cancelling === 'cancel' || child.cancelling === cancelling || !which(child)) return child;
    if (!child.cancelling) tellVenue(turn, child, cancelOf(turn.order, child));
    return Object.assign(copyOfChild(child), { cancelling });
  });
}

export function pollQuietChildren(turn: Turn): void {
  const { order, time, step } = turn;
  changeChildren(turn, (child) => {
    if (child.pollAt > time) return child;
    if (!step.isSending(child.id)) {
      const poll = { type: 'poll', childId: child.id, parentId: order.request.id } as const;
      tellVenue(turn, child, child.cancelRejected ? cancelOf(order, child) : poll);
    }
    return Object.assign(copyOfChild(child), { pollAt: time + POLL_AFTER });
  });
}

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

function changeChildren({ order }: Turn, change: (child: WorkingChild) => WorkingChild): void {
  for (let index = 0; index < order.children.length; index++) {
    const changed = change(order.children[index]!);
    if (changed !== order.children[index]) order.children = order.children.with(index, changed);
  }
}

function tellVenue({ order, step, world }: Turn, child: WorkingChild, message: VenueMessage): void {
  const instrument = instrumentRefOf(order, child.leg);
  const isBroker = world.setup.venues?.some(({ venue }) => venue === instrument.venue);
  step.send(isBroker ? brokerAddress(instrument.venue) : venueAddress(instrument), child.id, message);
}

function cancelOf(order: Order, child: WorkingChild): VenueMessage {
  return { type: 'cancel', childId: child.id, parentId: order.request.id, sendBy: child.sentAt + SEND_WITHIN };
}

function childOrderOf(order: Order, child: WorkingChild): ChildOrder {
  const { request } = order;
  const { venue, symbol } = instrumentRefOf(order, child.leg);
  return {
    id: child.id,
    parentId: request.id,
    venue,
    symbol,
    side: sideOf(order, child.leg),
    type: child.leg === 'open' ? request.orderType : 'limit',
    price: child.price,
    quantity: child.quantity,
    timeInForce: child.timeInForce,
    postOnly: child.leg === 'open' ? request.postOnly : undefined,
    sentAt: child.sentAt,
    sendBy: child.sentAt + SEND_WITHIN,
    expiresAt: child.expiresAt,
    generation: child.generation,
    portfolio: request.portfolio,
    operator: request.operator,
    batchId: request.batchId,
  };
}
