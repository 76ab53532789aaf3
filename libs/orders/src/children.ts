import {
  brokerAddress,
  MINUTE,
  SECOND,
  textOf,
  venueAddress,
  type ChildOrder,
  type Decimal,
  type Micros,
  type TimeInForce,
  type VenueMessage,
} from '@tranche/contracts';
import { copyOfChild } from './copies';
import { countTowardsPace } from './gates';
import { instrumentRefOf, sideOf, type LegName, type Order, type WorkingChild } from './order';
import type { Turn } from './turn';

const SEND_WITHIN: Micros = 30 * SECOND;
export const POLL_AFTER: Micros = MINUTE;
/** Each poll is journalled, so a child that just rests is asked about less and less often. */
const MAX_POLL_GAP: Micros = 15 * MINUTE;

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
    return Object.assign(copyOfChild(child), { cancelling, pollAt: Math.min(child.pollAt, turn.time + POLL_AFTER) });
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
    const wait = child.cancelling ? POLL_AFTER : Math.min(Math.max(POLL_AFTER, time - child.sentAt), MAX_POLL_GAP);
    return Object.assign(copyOfChild(child), { pollAt: time + wait });
  });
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

export function childOrderOf(order: Order, child: WorkingChild): ChildOrder {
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
