import type { Page, Points, Series, TimeChart } from '../model';

/** Two fills can share a time, and a chart holds one value for each time. */
const NUDGE_MS = 0.001;

export const isMarker = ({ draw }: Series): boolean => draw === 'dots' || draw === 'rings';

/** A series' times and values within the chart's range. A level that was set earlier is carried to both edges. */
export function columnsOf(series: Series, { range }: TimeChart, page: Page): [number[], (number | null)[]] {
  const points: Points = typeof series.points === 'number' ? page.shared![series.points]! : series.points;
  const [from, to] = range ?? [-Infinity, Infinity];
  const carries = range !== undefined && !isMarker(series);
  const times: number[] = [];
  const values: (number | null)[] = [];
  const add = (time: number, value: number | null): void => {
    times.push(Math.max(time, (times.at(-1) ?? -Infinity) + NUDGE_MS));
    values.push(value);
  };
  const before = points.times.findLastIndex((time) => time < from);
  if (carries && before >= 0) add(from, points.values[before]!);
  for (let index = before + 1; points.times[index]! <= to; index++) add(points.times[index]!, points.values[index]!);
  if (carries && values.length > 0) add(to, values.at(-1)!);
  return [times, values];
}
