import { useMemo, type ReactNode } from 'react';
import { useSession } from '../data/api';
import { layOut, LINE_HEIGHT, STATE_HEIGHT, STATE_WIDTH } from './chart-layout';
import { changesState, type Moment } from './moments';

const ARROW_HEADS = ['latest', 'taken', 'unused'].map((tone) => (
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
));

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
      {ARROW_HEADS}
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
      {arrows.flatMap(({ from, to, lines, x, y }) =>
        lines.map((cause, line) => (
          <text
            key={`${from} ${to} ${line}`}
            x={x}
            y={y + LINE_HEIGHT * (line - (lines.length - 1) / 2)}
            className={`cause ${toneOf(`${from} ${to}`)}`}
          >
            {cause}
          </text>
        )),
      )}
      {states.map(({ name, description, lines: [cause], x, y }) => (
        <g
          key={name}
          transform={`translate(${x},${y})`}
          className={`state ${name} ${visited.has(name) ? 'visited' : ''}`}
          aria-label={name}
          aria-current={name === state}
        >
          <title>{description}</title>
          <rect x={-STATE_WIDTH / 2} y={-STATE_HEIGHT / 2} width={STATE_WIDTH} height={STATE_HEIGHT} rx={7} />
          <text y={cause ? -6 : 0}>{name}</text>
          {cause && (
            <text y={10} className="shared">
              {cause}
            </text>
          )}
        </g>
      ))}
    </svg>
  );
}
