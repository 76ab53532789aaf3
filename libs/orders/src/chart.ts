import type { ExecutionReport } from '@tranche/contracts';
import { setup } from 'xstate';
import { actions, guards } from './chart-behaviour';
import type { CommandRecord, Order } from './order';
import type { Turn } from './turn';

type ChartInput =
  /** A deadline, a market trigger or word from the portfolio: look again. */
  | { readonly type: 'TICK' }
  | { readonly type: 'REPORT'; readonly report: ExecutionReport }
  | { readonly type: 'PAUSE' | 'RESUME' | 'TERMINATE'; readonly command: CommandRecord; readonly flatten?: boolean }
  | { readonly type: 'AMEND'; readonly amendment: NonNullable<Order['amendment']> }
  /** A step threw and was undone. */
  | { readonly type: 'FAIL'; readonly reason: string };

export type ChartEvent = ChartInput & { readonly turn: Turn };

const terminate = { target: 'Terminate', actions: 'record' } as const;
const pause = { target: 'Pause', actions: 'record' } as const;
const fail = { target: 'Pause', actions: 'fault' } as const;
const done = { guard: 'isDone', target: 'Placed' } as const;
const timeOut = { guard: 'isOutOfTime', target: 'TimedOut', actions: ['blameWait', 'abandonHolding'] } as const;
/** The command succeeds and changes nothing. One that a state does not list is refused. */
const alreadySo = {};

/**
 * The life of a parent order. No state is final, since fills count until the venue has closed every child, and time
 * comes in as TICK, since a stored deadline survives a restart and a timer does not.
 */
export const orderMachine = setup({
  types: { context: {} as Order, events: {} as ChartEvent, input: {} as Order },
  actions,
  guards,
}).createMachine({
  id: 'order',
  context: ({ input }) => input,
  initial: 'Init',
  on: {
    TICK: { actions: 'tend' },
    REPORT: { actions: ['book', 'tend'] },
    FAIL: { actions: ['fault', 'tend'] },
  },
  states: {
    Init: {
      description: 'Accepted, and waiting for its start time',
      on: {
        PAUSE: pause,
        RESUME: alreadySo,
        AMEND: { actions: ['propose', 'tend'] },
        TERMINATE: terminate,
        FAIL: fail,
      },
      always: [timeOut, { guard: 'hasStarted', target: 'Placing' }],
    },
    Placing: {
      description: 'Sending children, or saying why it cannot',
      entry: [{ type: 'enter', params: 'Placing' }, 'tend', 'work'],
      on: {
        TICK: { actions: ['tend', 'work'] },
        REPORT: { actions: ['book', 'tend', 'work'] },
        PAUSE: pause,
        RESUME: alreadySo,
        AMEND: { actions: ['propose', 'tend', 'work'] },
        TERMINATE: terminate,
        FAIL: fail,
      },
      always: [done, timeOut, { guard: 'keepsBeingRejected', target: 'Pause', actions: 'blameRejects' }],
    },
    Pause: {
      description: 'Its children are cancelled, and nothing new is opened',
      entry: [{ type: 'enter', params: 'Pause' }, 'cancelChildren', 'tend'],
      on: {
        PAUSE: alreadySo,
        RESUME: [
          { guard: 'hasStarted', target: 'Placing', actions: ['record', 'recover'] },
          { target: 'Init', actions: ['record', 'recover'] },
        ],
        AMEND: { actions: ['propose', 'tend'] },
        TERMINATE: terminate,
      },
      always: [done, timeOut],
    },
    Placed: {
      description: 'Filled, but for what is under the minimum',
      entry: [{ type: 'enter', params: 'Placed' }, 'end', 'tend'],
    },
    TimedOut: {
      description: 'The end time came first',
      entry: [{ type: 'enter', params: 'TimedOut' }, 'end', 'cancelChildren', 'tend'],
    },
    Terminate: {
      description: 'Ended by an operator or the kill switch',
      entry: [{ type: 'enter', params: 'Terminate' }, 'end', 'cancelChildren', 'tend'],
      on: { TERMINATE: alreadySo },
    },
  },
});
