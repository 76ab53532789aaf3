import { fromIso, seconds, type Micros, type Problem } from '@tranche/contracts';
import type { SubmitCommand } from './commands';
import type { Order } from './order';
import { keyOf, rememberRefused } from './outcomes';
import { checkTerms } from './terms';
import type { Turn } from './turn';
import { algorithmIn, type OrderWorld } from './world';

export function killProblem(portfolio: string): Problem {
  return { code: 'risk_limit', message: `the kill switch is engaged for portfolio ${portfolio}` };
}

/** A new order, and the reason to refuse it at once if there is one. `earlier` is a refused submit of the same id. */
export function draftOrder(
  world: OrderWorld,
  command: SubmitCommand,
  time: Micros,
  earlier: Readonly<Order> | undefined,
): { order: Order; problem: Problem | undefined } {
  const { request } = command;
  const askedStart = request.startTime ? fromIso(request.startTime) : time;
  const endAt = request.endTime ? fromIso(request.endTime) : askedStart + seconds(request.durationSeconds!);
  const size = request.quantity ?? request.notional!;
  const asked = { size, limitPrice: request.limitPrice, startAt: Math.max(askedStart, time), endAt };
  const checked = checkTerms(world, request, asked, time);

  const algorithm = algorithmIn(world, request.algo.type);
  const order: Order = {
    request,
    terms: checked.ok ? checked.terms : asked,
    submittedAt: time,
    generation: world.kills.generation,
    admission: 'pending',
    submitKey: keyOf(command),
    warnings: checked.ok && checked.warnings.length > 0 ? checked.warnings : undefined,
    lastCommand: { type: 'submit', at: time, operator: request.operator },
    childCount: 0,
    children: [],
    filled: {},
    offsets: algorithm.tend && { hedgeIn: algorithm.hedgeIn?.(request.algo) },
    exposureVersion: earlier?.exposureVersion ?? 0,
    refused: earlier?.refused,
  };
  if (!checked.ok) return { order, problem: checked.error };
  return { order, problem: world.kills.isEngaged(request.portfolio) ? killProblem(request.portfolio) : undefined };
}

export function settleAdmission(turn: Turn, problem: Problem | undefined): void {
  const { order } = turn;
  if (problem) rememberRefused(order, order.submitKey!, problem);
  order.admission = problem && 'refused';
  turn.exposureChanged = problem !== undefined && order.ask !== undefined;
  order.ask = order.submitKey = undefined;
}
