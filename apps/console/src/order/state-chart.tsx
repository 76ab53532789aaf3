import { Graph, layout } from '@dagrejs/dagre';
import type { ChartGraph } from '@tranche/orders';
import { useMemo, type ReactNode } from 'react';
import { useSession } from '../data/api';
import { changesState, type Moment } from './moments';

const [STATE_WIDTH, STATE_HEIGHT] = [124, 36];
const [LETTER_WIDTH, LINE_HEIGHT] = [6.2, 13];

type Spot = { x: number; y: number };

/** A curve that passes near the layout's bends. */
function pathThrough(points: readonly Spot[]): string {
  const curves = points.slice(1, -1).map(({ x, y }, index) => {
    const next = points[index + 2]!;
    return `Q${x},${y} ${(x + next.x) / 2},${(y + next.y) / 2}`;
  });
  return `M${points[0]!.x},${points[0]!.y} ${curves.join(' ')} L${points.at(-1)!.x},${points.at(-1)!.y}`;
}

interface Drawing {
  readonly viewBox: string;
  readonly states: readonly (ChartGraph['states'][number] & Spot)[];
  readonly arrows: readonly (ChartGraph['transitions'][number] & Spot & { path: string })[];
}

function layOut({ states, transitions }: ChartGraph): Drawing {
  const graph = new Graph().setGraph({ ranksep: 26, nodesep: 36, edgesep: 14, marginx: 14, marginy: 10 });
  for (const { name } of states) graph.setNode(name, { width: STATE_WIDTH, height: STATE_HEIGHT });
  for (const { from, to, causes } of transitions) {
    const width = LETTER_WIDTH * Math.max(...causes.map(({ length }) => length));
    graph.setEdge(from, to, { width, height: LINE_HEIGHT * causes.length, labelpos: 'c' });
  }
  layout(graph);
  const { width, height } = graph.graph() as { width: number; height: number };
  return {
    viewBox: `0 0 ${width} ${height}`,
    states: states.map((state) => ({ ...state, ...(graph.node(state.name) as Spot) })),
    arrows: transitions.map((transition) => {
      const { x, y, points } = graph.edge(transition.from, transition.to) as Spot & { points: Spot[] };
      return { ...transition, x, y, path: pathThrough(points) };
    }),
  };
}

/** The machine after the last of `moments`: its state lit, and the way that it came. */
export function StateChart({ state, moments }: { state: string | undefined; moments: readonly Moment[] }): ReactNode {
  const { chart } = useSession();
  const { viewBox, states, arrows } = useMemo(() => layOut(chart), [chart]);
  const changes = moments.filter(changesState);
  const taken = changes.map(({ before, after }) => `${before?.value} ${after?.value}`);
  const toneOf = (way: string): string => (way === taken.at(-1) ? 'latest' : taken.includes(way) ? 'taken' : 'unused');
  const visited = new Set<string | undefined>(changes.map(({ after }) => after?.value));
  return (
    <svg className="machine" viewBox={viewBox} role="group" aria-label="States and transitions">
      {['latest', 'taken', 'unused'].map((tone) => (
        <marker
          key={tone}
          id={tone}
          className={tone}
          viewBox="0 0 8 8"
          refX="7"
          refY="4"
          markerWidth="8"
          markerHeight="8"
          markerUnits="userSpaceOnUse"
          orient="auto"
        >
          <path d="M0,0.5 8,4 0,7.5z" />
        </marker>
      ))}
      {arrows.map(({ from, to, path }) => {
        const tone = toneOf(`${from} ${to}`);
        return (
          <path
            key={`${from} ${to} ${tone}`}
            d={path}
            pathLength={1}
            className={`arrow ${tone}`}
            markerEnd={`url(#${tone})`}
            aria-label={`${from} to ${to}`}
          />
        );
      })}
      {arrows.flatMap(({ from, to, causes, x, y }) =>
        causes.map((cause, line) => (
          <text
            key={`${from} ${to} ${line}`}
            x={x}
            y={y + LINE_HEIGHT * (line - (causes.length - 1) / 2)}
            className={`cause ${toneOf(`${from} ${to}`)}`}
          >
            {cause}
          </text>
        )),
      )}
      {states.map(({ name, description, x, y }) => (
        <g
          key={name}
          transform={`translate(${x},${y})`}
          className={`state ${name} ${visited.has(name) ? 'visited' : ''}`}
          aria-label={name}
          aria-current={name === state}
        >
          <title>{description}</title>
          <rect x={-STATE_WIDTH / 2} y={-STATE_HEIGHT / 2} width={STATE_WIDTH} height={STATE_HEIGHT} rx={7} />
          <text>{name}</text>
        </g>
      ))}
    </svg>
  );
}
