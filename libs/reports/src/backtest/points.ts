import { MILLISECOND, type Micros } from '@tranche/contracts';
import type { Points } from '../page/model';

export type Point = readonly [time: Micros, value: number | null];

export const chartTime = (time: Micros): number => Math.floor(time / MILLISECOND);

export function pointsOf(points: readonly Point[]): Points {
  return {
    times: points.map(([time]) => chartTime(time)),
    values: points.map(([, value]) => (value === null ? null : Number(value.toPrecision(10)))),
  };
}

/** For a line that is drawn in steps, which needs only the changes. */
export function changesOf(points: readonly Point[]): Points {
  return pointsOf(points.filter(([, value], index) => value !== points[index - 1]?.[1]));
}
