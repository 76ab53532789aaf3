import type { AnyStateMachine, AnyTransitionDefinition } from 'xstate';

export interface ChartGraph {
  readonly initial: string;
  readonly states: readonly { readonly name: string; readonly description: string }[];
  /** One for each pair of states, with every event or guard that leads from the one to the other. */
  readonly transitions: readonly { readonly from: string; readonly to: string; readonly causes: readonly string[] }[];
}

function causeOf({ eventType, guard }: AnyTransitionDefinition): string {
  return [eventType, typeof guard === 'string' && `[${guard}]`].filter(Boolean).join(' ');
}

/** The states of a machine with one level, and the transitions that change the state. */
export function chartGraph(machine: AnyStateMachine): ChartGraph {
  const nodes = Object.values(machine.states);
  // `toDirectedGraph` of xstate/graph leaves out the transitions that need no event.
  const edges = nodes.flatMap((node) => [...node.transitions.values(), node.always ?? []].flat());
  const transitions = new Map<string, ChartGraph['transitions'][number]>();
  for (const edge of edges) {
    const [from, to] = [edge.source.key, (edge.target?.[0] ?? edge.source).key];
    const earlier = transitions.get(`${from} ${to}`)?.causes ?? [];
    if (from !== to) transitions.set(`${from} ${to}`, { from, to, causes: [...earlier, causeOf(edge)] });
  }
  return {
    initial: machine.root.initial.target[0]!.key,
    states: nodes.map(({ key: name, description = '' }) => ({ name, description })),
    transitions: [...transitions.values()],
  };
}

export function mermaidOf({ initial, transitions }: ChartGraph): string {
  const lines = transitions.map(({ from, to, causes }) => `${from} --> ${to}: ${causes.join(', ')}`);
  return ['stateDiagram-v2', `[*] --> ${initial}`, ...lines].join('\n  ');
}
