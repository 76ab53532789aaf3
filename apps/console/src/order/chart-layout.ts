import { Graph, layout } from '@dagrejs/dagre';
import type { ChartGraph } from '@tranche/orders';

export const [STATE_WIDTH, STATE_HEIGHT, LINE_HEIGHT] = [116, 40, 12];
const LETTER_WIDTH = 5.6;

type Spot = { x: number; y: number };
type Labelled = Spot & { readonly lines: readonly string[] };

export interface Drawing {
  readonly viewBox: string;
  readonly states: readonly (ChartGraph['states'][number] & Labelled)[];
  readonly arrows: readonly (ChartGraph['transitions'][number] & Labelled & { readonly path: string })[];
}

/** A curve that passes near the layout's bends. */
function pathThrough(points: readonly Spot[]): string {
  const curves = points.slice(1, -1).map(({ x, y }, index) => {
    const next = points[index + 2]!;
    return `Q${x},${y} ${(x + next.x) / 2},${(y + next.y) / 2}`;
  });
  return `M${points[0]!.x},${points[0]!.y} ${curves.join(' ')} L${points.at(-1)!.x},${points.at(-1)!.y}`;
}

/** Where several arrows into a state have one cause, that is written once, in the state. */
function sharedCause({ transitions }: ChartGraph, state: string): string[] {
  const causes = transitions.filter(({ to }) => to === state).map((it) => it.causes.join(', '));
  return causes.length > 1 && new Set(causes).size === 1 ? causes.slice(0, 1) : [];
}

export function layOut(chart: ChartGraph): Drawing {
  const graph = new Graph().setGraph({ ranksep: 34, nodesep: 34, edgesep: 14, marginx: 12, marginy: 10 });
  for (const { name } of chart.states)
    graph.setNode(name, { width: STATE_WIDTH, height: STATE_HEIGHT, lines: sharedCause(chart, name) });
  for (const { from, to, causes } of chart.transitions) {
    const lines = sharedCause(chart, to).length > 0 ? [] : causes.flatMap((cause) => cause.split(' '));
    const width = LETTER_WIDTH * Math.max(0, ...lines.map(({ length }) => length));
    graph.setEdge(from, to, { width, height: LINE_HEIGHT * lines.length, labelpos: 'c', lines });
  }
  layout(graph);
  const { width, height } = graph.graph() as { width: number; height: number };
  return {
    viewBox: `0 0 ${width} ${height}`,
    states: chart.states.map((state) => ({ ...state, ...(graph.node(state.name) as Labelled) })),
    arrows: chart.transitions.map((transition) => {
      const edge = graph.edge(transition.from, transition.to) as Labelled & { points: Spot[] };
      return { ...transition, ...edge, path: pathThrough(edge.points) };
    }),
  };
}
