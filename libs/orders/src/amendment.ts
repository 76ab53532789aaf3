import { Decimal, fromIso, refusal, type Problem, type Reply } from '@tranche/contracts';
import { cancelChildren } from './children';
import type { AmendCommand } from './commands';
import { askForGrant } from './exposure';
import type { Order, Terms } from './order';
import { rememberAccepted, rememberRefused } from './outcomes';
import { filledAmount, minimumAmount, remainingAmount, workingAmount } from './sizing';
import { checkTerms, invalid } from './terms';
import type { Turn } from './turn';
import { latestMid } from './world';

// An amendment takes effect once risk has granted what it adds, and once the venue has closed what it has no room for.

export function amendedTerms({ order, world, time }: Turn, command: AmendCommand): Reply<{ terms: Terms }> {
  const [unit, other] = order.request.notional
    ? (['notional', 'quantity'] as const)
    : (['quantity', 'notional'] as const);
  if (command[other]) return invalid(other, `this order is sized in ${unit}`);
  if (time >= order.terms.endAt) return refusal('invalid_state', `order ${command.id} is past its end time`);
  const terms = {
    ...order.terms,
    size: command[unit] ?? order.terms.size,
    limitPrice: command.limitPrice ?? order.terms.limitPrice,
    endAt: command.endTime ? fromIso(command.endTime) : order.terms.endAt,
  };
  if (terms.endAt <= time) return invalid('endTime', 'has already passed');
  const problem = overfillProblem(order, terms);
  return problem ? { ok: false, error: problem } : checkTerms(world, order.request, terms, time);
}

export function proposeAmendment(turn: Turn, amendment: NonNullable<Order['amendment']>): void {
  turn.order.amendment = amendment;
  if (addsRisk(turn.order, amendment.terms)) askForGrant(turn);
}

/** A higher limit makes a quantity worth more, and a lower one makes a notional more shares. */
function addsRisk({ request, terms: now }: Order, { size, limitPrice }: Terms): boolean {
  if (new Decimal(size).gt(now.size)) return true;
  if (limitPrice === undefined || limitPrice === now.limitPrice) return false;
  return now.limitPrice === undefined || new Decimal(limitPrice).cmp(now.limitPrice) === (request.notional ? -1 : 1);
}

export function refuseAmendment(turn: Turn, problem: Problem): void {
  const { order } = turn;
  rememberRefused(order, order.amendment!.key, problem);
  order.amendment = order.ask = undefined;
  turn.exposureChanged = true;
}

export function settleAmendment(turn: Turn): void {
  const { order, time } = turn;
  if (!order.amendment) return;
  const { key, terms, operator } = order.amendment;
  const problem: Problem | undefined =
    order.endedAt !== undefined || time >= order.terms.endAt
      ? { code: 'invalid_state', message: `order ${order.request.id} ended before the amendment could take effect` }
      : overfillProblem(order, terms);
  if (problem) return refuseAmendment(turn, problem);
  if (order.ask !== undefined) return;

  const instrument = turn.instrument();
  const shrinks = new Decimal(terms.size).lt(order.terms.size);
  const fits = !shrinks || workingAmount(order, instrument).plus(filledAmount(order)).lte(terms.size);
  // A working child carries the old price and the old end time.
  if (!fits || terms.limitPrice !== order.terms.limitPrice || terms.endAt !== order.terms.endAt) {
    cancelChildren(turn, (child) => child.leg === 'open', 'amend');
  }
  if (!fits) return;
  order.terms = terms;
  order.amendment = undefined;
  order.lastCommand = { type: 'amend', at: time, operator };
  const minimum = minimumAmount(order, instrument, latestMid(turn.world, instrument));
  order.exhausted = remainingAmount(order).lt(minimum) || remainingAmount(order).isZero() || undefined;
  rememberAccepted(order, key);
  turn.exposureChanged = true;
}

function overfillProblem(order: Order, { size }: Terms): Problem | undefined {
  const filled = filledAmount(order);
  if (size === order.terms.size || new Decimal(size).gte(filled)) return undefined;
  return invalid(order.request.notional ? 'notional' : 'quantity', `${filled} has already filled`).error;
}
