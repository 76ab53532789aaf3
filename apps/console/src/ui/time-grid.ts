import type { Point } from './chart';

export type Timed = readonly [seconds: number, value: number];

const MOST_POINTS = 600;
const ROUND_STEPS = [1, 2, 5, 10, 15, 30, 60, 300, 900, 3_600];

/** Even times over a span, so that a chart whose axis counts points shows time to scale. */
export class TimeGrid {
  private readonly step: number;
  private readonly times: readonly number[];

  constructor(from: number, to: number) {
    const least = (to - from) / MOST_POINTS;
    const step = (this.step = ROUND_STEPS.find((round) => round >= least) ?? 3_600 * Math.ceil(least / 3_600));
    const first = Math.ceil(from / step) - 1;
    this.times = Array.from({ length: Math.ceil(to / step) - first + 2 }, (_, index) => (first + index) * step);
  }

  /** The first time of the grid that is not before `time`. */
  snap(time: number): number {
    return Math.ceil(time / this.step) * this.step;
  }

  /** Each value holds until the next, and the last one through `until`. */
  held(values: readonly Timed[], until = Infinity): Point[] {
    let next = 0;
    return this.times.map((time) => {
      while (next < values.length && values[next]![0] <= time) next++;
      return next > 0 && time <= this.snap(until) ? { time, value: values[next - 1]![1] } : { time };
    });
  }

  /** The last value of each step that has any. */
  sampled(values: readonly Timed[]): Point[] {
    const last = new Map(values.map(([time, value]) => [this.snap(time), value]));
    return this.times.map((time) => (last.has(time) ? { time, value: last.get(time) } : { time }));
  }
}
