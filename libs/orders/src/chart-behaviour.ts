import { proposeAmendment } from './amendment';
import { bookReport } from './booking';
import type { ChartEvent } from './chart';
import { cancelChildren } from './children';
import { REJECTS_BEFORE_PAUSE } from './limits';
import type { Order, OrderStateName, Setback } from './order';
import { expiresAt } from './timetable';
import { abandonHolding, markOf, tend, work } from './working';

/** The context is the turn's own copy of the order, so actions change it in place and nothing stored is touched. */
interface Arguments {
  readonly context: Order;
  readonly event: ChartEvent;
}

function worstSetback({ setbacks }: Order): Setback | undefined {
  return setbacks && Object.values(setbacks).find((setback) => setback && setback.rejects >= REJECTS_BEFORE_PAUSE);
}

export const guards = {
  hasStarted: ({ context, event }: Arguments): boolean => event.turn.time >= context.terms.startAt,

  isDone: ({ context, event }: Arguments): boolean => {
    if (!context.filled.open || context.children.length > 0 || context.holding) return false;
    // An algorithm that trades in rounds is done at the end time too, once it is flat.
    const roundsAreOver = context.offsets && !context.faulted && event.turn.time >= context.terms.endAt;
    return Boolean(context.exhausted || roundsAreOver);
  },

  isOutOfTime: ({ context, event }: Arguments): boolean => event.turn.gaveUp || event.turn.time >= expiresAt(context),

  keepsBeingRejected: ({ context }: Arguments): boolean => worstSetback(context) !== undefined,
};

export const actions = {
  tend: ({ event }: Arguments): void => tend(event.turn),
  work: ({ event }: Arguments): void => work(event.turn),
  abandonHolding: ({ event }: Arguments): void => abandonHolding(event.turn),

  enter: ({ event }: Arguments, state: OrderStateName): void => {
    event.turn.state = state;
  },

  book: ({ event }: Arguments): void => {
    if (event.type === 'REPORT') bookReport(event.turn, event.report);
  },

  propose: ({ event }: Arguments): void => {
    if (event.type === 'AMEND') proposeAmendment(event.turn, event.amendment);
  },

  record: ({ context, event }: Arguments): void => {
    if (!('command' in event)) return;
    context.lastCommand = event.command;
    context.reason = event.command.type === 'kill' ? 'the kill switch was engaged' : undefined;
    if (event.flatten === false) context.keepsPosition = true;
  },

  cancelChildren: ({ context, event }: Arguments): void => {
    context.displaced = undefined;
    cancelChildren(event.turn, (child) => child.leg === 'open');
  },

  recover: ({ context, event }: Arguments): void => {
    context.faulted = context.setbacks = undefined;
    context.allowance &&= { ...context.allowance, refused: undefined };
    event.turn.resumed = true;
  },

  blameRejects: ({ context, event }: Arguments): void => {
    const { rejects, reason } = worstSetback(context)!;
    context.reason = `the venue rejected ${rejects} children in a row: ${reason}`;
    event.turn.alert('repeated_rejects', `Order ${context.request.id} is paused: ${context.reason}`);
  },

  blameWait: ({ context, event: { turn } }: Arguments): void => {
    if (turn.waitedFor) context.reason ??= `it was still waiting for ${turn.waitedFor}`;
  },

  fault: ({ context, event }: Arguments): void => {
    if (event.type !== 'FAIL') return;
    context.faulted = true;
    context.reason = `a step failed: ${event.reason}`;
    cancelChildren(event.turn, () => true);
    event.turn.alert('step_failed', `Order ${context.request.id} has stopped sending: ${context.reason}`);
  },

  end: ({ context, event: { turn } }: Arguments): void => {
    context.endedAt = turn.time;
    context.pace = context.offsets && context.pace;
    if (context.arrival) context.departure = markOf(turn);
    turn.exposureChanged = true;
  },
};
