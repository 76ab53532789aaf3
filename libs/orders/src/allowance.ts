import { Decimal, type Problem } from '@tranche/contracts';
import { childrenOf, type Order } from './order';
import { atLeastZero, workingQuantity } from './sizing';
import type { Turn } from './turn';

// A notional sell needs more shares as the price falls. Where only what is held can be sold, it therefore sells no more
// than its portfolio has set aside for it, and asks before it passes that.

export function needsAllowance(turn: Turn): boolean {
  const { notional, side } = turn.order.request;
  if (!notional || side !== 'sell') return false;
  const { shortable, settlementDays } = turn.instrument();
  return !shortable || settlementDays > 0;
}

const filledQuantity = (order: Order): string => order.filled.open?.filledQuantity ?? '0';

/** The open quantity to report, given what the order needs at today's price. It grows only in an ask. */
export function reserve(order: Order, needed: Decimal): Decimal {
  const filled = filledQuantity(order);
  const wanted = Decimal.max(needed, workingQuantity(childrenOf(order, 'open'))).plus(filled);
  const allowance = order.allowance ?? { granted: '0' };
  if (order.ask === undefined) {
    const granted = Decimal.min(wanted, allowance.granted);
    order.allowance = { granted: granted.toFixed(), refused: allowance.refused };
    return atLeastZero(granted.minus(filled));
  }
  const isNew = allowance.asked?.ask !== order.ask;
  const quantity = isNew ? Decimal.max(wanted, allowance.granted).toFixed() : allowance.asked!.quantity;
  if (isNew) order.allowance = { granted: allowance.granted, asked: { ask: order.ask, quantity } };
  return atLeastZero(new Decimal(quantity).minus(filled));
}

/** How much of a child may go now. Undefined while the portfolio is asked for `unsent`, all that the order still needs. */
export function allowedQuantity(turn: Turn, quantity: Decimal, unsent: Decimal): Decimal | undefined {
  const { order } = turn;
  if (order.allowance === undefined) return quantity;
  const { granted, refused } = order.allowance;
  const used = workingQuantity(childrenOf(order, 'open')).plus(filledQuantity(order));
  const room = new Decimal(granted).minus(used);
  if (quantity.lte(room)) return quantity;
  turn.waitFor(refused ? `a risk limit: ${refused}` : 'its portfolio to set more aside');
  if (refused) return room;
  if (order.ask !== undefined) return undefined;
  order.ask = order.exposureVersion + 1;
  order.allowance = { granted, asked: { ask: order.ask, quantity: used.plus(unsent).toFixed(), alone: true } };
  turn.exposureChanged = true;
  return undefined;
}

/** Takes the answer to the order's pending ask. True if that ask was for nothing but the allowance. */
export function settleAllowance(turn: Turn, refused: Problem | undefined): boolean {
  const { order } = turn;
  const asked = order.allowance?.asked;
  if (asked === undefined) return false;
  const { granted } = order.allowance!;
  order.allowance = refused ? { granted, refused: asked.alone && refused.message } : { granted: asked.quantity };
  if (!asked.alone) return false;
  order.ask = undefined;
  turn.exposureChanged = refused !== undefined;
  return true;
}
