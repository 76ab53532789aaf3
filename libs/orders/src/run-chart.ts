import { createActor, fromTransition, type AnyActorScope, type SnapshotFrom } from 'xstate';
import { orderMachine, type ChartEvent } from './chart';
import { ORDER_STATES, type Order, type OrderStateName } from './order';

// A stored order is a state's name and a context, so one running XState actor and one snapshot for each state serve all
// orders. An actor for each would cost kilobytes an order, and would swallow what a step throws.

function runningScope(): AnyActorScope {
  const host = createActor(fromTransition((_: AnyActorScope | undefined, __, scope) => scope, undefined));
  host.start().send({ type: 'scope' });
  // The actor's own executor reports each action to inspectors first, and this actor has none.
  return Object.assign(host.getSnapshot().context!, {
    actionExecutor: ({ exec, info, params }) => exec?.(info, params),
  } satisfies Partial<AnyActorScope>);
}

const scope = runningScope();
const snapshots = Object.fromEntries(
  ORDER_STATES.map((value) => [value, orderMachine.resolveState({ value, context: {} as Order })]),
) as Record<OrderStateName, SnapshotFrom<typeof orderMachine>>;

export function runChart(event: ChartEvent): void {
  const { turn } = event;
  const snapshot = snapshots[turn.state];
  snapshot.context = turn.order;
  turn.state = orderMachine.transition(snapshot, event, scope).value;
}

/** XState ignores an event that a state does not list. A command must be refused instead. */
export function chartTakes(state: OrderStateName, type: ChartEvent['type']): boolean {
  return orderMachine.states[state]!.transitions.has(type);
}
