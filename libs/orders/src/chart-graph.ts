import type { AnyStateMachine } from 'xstate';
import { toDirectedGraph, type DirectedGraphEdge } from 'xstate/graph';

export interface ChartGraph {
  readonly initial: string;
  readonly states: readonly { readonly name: string; readonly description: string }[];
  /** One for each pair of states, with every event or guard that leads from the one to the other. */
  readonly transitions: readonly { readonly from: string; readonly to: string; readonly causes: readonly string[] }[];
}

function causeOf({ transition: { eventType, guard } }: DirectedGraphEdge): string {
  return [eventType, typeof guard === 'string' && `[${guard}]`].filter(Boolean).join(' ');
}

/** The states of a machine with one level, and the transitions that change the state. */
export function chartGraph(machine: AnyStateMachine): ChartGraph {
  const { children } = toDirectedGraph(machine);
  const transitions = new Map<string, ChartGraph['transitions'][number]>();
  for (const edge of children.flatMap(({ edges }) => edges)) {
    const [from, to] = [edge.source.key, edge.target.key];
    const earlier = transitions.get(`${from} ${to}`)?.causes ?? [];
    if (from !== to) transitions.set(`${from} ${to}`, { from, to, causes: [...earlier, causeOf(edge)] });
  }
  return {
    initial: machine.root.initial.target[0]!.key,
    states: children.map(({ stateNode }) => ({ name: stateNode.key, description: stateNode.description ?? '' })),
    transitions: [...transitions.values()],
  };
}

export function mermaidOf({ initial, transitions }: ChartGraph): string {
  const lines = transitions.map(({ from, to, causes }) => `${from} --> ${to}: ${causes.join(', ')}`);
  return ['stateDiagram-v2', `[*] --> ${initial}`, ...lines].join('\n  ');
}
