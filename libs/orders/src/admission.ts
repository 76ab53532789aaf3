import { fromIso, seconds, type Micros, type Problem, type Reply } from '@tranche/contracts';
import type { SubmitCommand } from './commands';
import type { Order } from './order';
import { keyOf, rememberRefused } from './outcomes';
import { checkTerms } from './terms';
import type { Turn } from './turn';
import { algorithmIn, type OrderWorld } from './world';

export function killProblem(portfolio: string): Problem {
  return { code: 'risk_limit', message: `the kill switch is engaged for portfolio ${portfolio}` };
}

/** A new order, pending until its portfolio answers. `earlier` is a submit of the same id that risk refused. */
export function draftOrder(
  world: OrderWorld,
  command: SubmitCommand,
  time: Micros,
  earlier: Readonly<Order> | undefined,
): Reply<{ order: Order }> {
  const { request } = command;
  const askedStart = request.startTime ? fromIso(request.startTime) : time;
  const endAt = request.endTime ? fromIso(request.endTime) : askedStart + seconds(request.durationSeconds!);
  const size = request.quantity ?? request.notional!;
  const asked = { size, limitPrice: request.limitPrice, startAt: Math.max(askedStart, time), endAt };
  const checked = checkTerms(world, request, asked, time);
  if (!checked.ok) return checked;

  const algorithm = algorithmIn(world, request.algo.type);
  const order: Order = {
    request,
    terms: checked.terms,
    submittedAt: time,
    generation: world.kills.generation,
    admission: 'pending',
    submitKey: keyOf(command),
    warnings: checked.warnings.length > 0 ? checked.warnings : undefined,
    lastCommand: { type: 'submit', at: time, operator: request.operator },
    childCount: 0,
    children: [],
    filled: {},
    offsets: algorithm.tend && { hedgeIn: algorithm.hedgeIn?.(request.algo) },
    exposureVersion: earlier?.exposureVersion ?? 0,
    refused: earlier?.refused,
  };
  return { ok: true, order };
}

export function settleAdmission(turn: Turn, problem: Problem | undefined): void {
  const { order } = turn;
  if (problem) rememberRefused(order, order.submitKey!, problem);
  order.admission = problem && 'refused';
  order.ask = order.submitKey = undefined;
  turn.exposureChanged = problem !== undefined;
}
