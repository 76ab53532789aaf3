import { refusal, type Refusal } from '@tranche/contracts';
import { amendedTerms } from './amendment';
import type { AmendCommand, OrderCommand } from './commands';
import { keyOf, problemOf, rememberAccepted, rememberRefused, wasAccepted } from './outcomes';
import { chartTakes, runChart } from './run-chart';
import type { Turn } from './turn';

/** `later`: the command will be delivered again after the order's next change. */
export type Verdict = 'ok' | 'later' | Refusal;

const EVENTS = { pause: 'PAUSE', resume: 'RESUME', terminate: 'TERMINATE', amend: 'AMEND' } as const;

/** Applies a command to an order that exists. */
export function obey(turn: Turn, command: OrderCommand): Verdict {
  const { order } = turn;
  if (command.type === 'get') return 'ok';
  if (command.type === 'submit') {
    if (JSON.stringify(command.request) === JSON.stringify(order.request)) return 'ok';
    return refusal('duplicate_id', `order ${command.id} exists, with another request`, 'id');
  }
  if (command.type === 'amend') return amend(turn, command);

  const key = command.requestId && keyOf(command);
  if (key && wasAccepted(order, key)) return 'ok';
  if (!chartTakes(turn.state, EVENTS[command.type])) return tooLate(turn, command);
  runChart({
    type: EVENTS[command.type],
    turn,
    command: { type: command.type, at: turn.time, operator: command.operator },
    flatten: command.type === 'terminate' ? command.flatten : undefined,
  });
  // Also when it changed nothing: a repeat that came after the opposite command would undo that one.
  if (key) rememberAccepted(order, key);
  return 'ok';
}

function amend(turn: Turn, command: AmendCommand): Verdict {
  const { order } = turn;
  const key = keyOf(command);
  const outcome = (): Verdict | undefined => {
    const error = problemOf(order, key);
    return error ? { ok: false, error } : wasAccepted(order, key) ? 'ok' : order.amendment && 'later';
  };
  const known = outcome();
  if (known) return known;
  if (!chartTakes(turn.state, EVENTS.amend)) return tooLate(turn, command);
  const amended = amendedTerms(turn, command);
  if (!amended.ok) {
    rememberRefused(order, key, amended.error);
    return amended;
  }
  runChart({ type: EVENTS.amend, turn, amendment: { key, terms: amended.terms, operator: command.operator } });
  return outcome()!;
}

function tooLate({ state }: Turn, { type, id }: OrderCommand): Refusal {
  return refusal('invalid_state', `cannot ${type} order ${id}: it has ended as ${state}`);
}
