export interface Workload {
  /** Picked and printed by the run, so that nothing can be tuned to its input. */
  seed: number;
  /** The small size, or ten times that. */
  scale: 1 | 10;
  /** A scratch folder, deleted afterwards. */
  directory: string;
}

export interface Measurement {
  name: string;
  size: string | number;
  value: number;
  unit: string;
  note?: string;
}

export type Benchmark = (workload: Workload) => Promise<Measurement[]>;

export function percentile(values: readonly number[], share: number): number {
  const sorted = [...values].sort((a, b) => a - b);
  return sorted[Math.min(sorted.length - 1, Math.floor(share * sorted.length))] ?? NaN;
}

export const median = (values: readonly number[]): number => percentile(values, 0.5);

export async function secondsOf(work: () => unknown): Promise<number> {
  const start = performance.now();
  await work();
  return (performance.now() - start) / 1_000;
}

export async function medianSecondsOf(work: () => unknown, runs = 3): Promise<number> {
  const times: number[] = [];
  while (times.length < runs) times.push(await secondsOf(work));
  return median(times);
}
