import type { Micros } from '@tranche/contracts';
import { OVERTIME } from './limits';
import type { Order } from './order';

/** True while an algorithm that closes or hedges has something in hand. */
export function isUnwinding(order: Readonly<Order>): boolean {
  return order.offsets !== undefined && (order.holding !== undefined || order.children.length > 0);
}

/** When a live order times out. */
export function expiresAt(order: Readonly<Order>): Micros {
  return order.terms.endAt + (isUnwinding(order) ? OVERTIME : 0);
}

/** A late fill must still be hedged, so it starts the overtime again. Fills run out, and so the order does end. */
export function offsetsEndAt({ endedAt = Infinity, lastFillAt = 0 }: Readonly<Order>): Micros {
  return Math.max(endedAt, lastFillAt) + OVERTIME;
}

export function isFinishing({ terms }: Readonly<Order>, time: Micros): boolean {
  return terms.finishAt !== undefined && time >= terms.finishAt;
}

export function deadlineOf(order: Readonly<Order>): Micros {
  if (order.admission) return Infinity;
  let deadline = order.wakeAt ?? Infinity;
  for (const child of order.children) deadline = Math.min(deadline, child.pollAt);
  if (order.endedAt !== undefined) return deadline;
  return Math.min(deadline, order.arrival ? expiresAt(order) : order.terms.startAt);
}
