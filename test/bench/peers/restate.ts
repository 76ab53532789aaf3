import { fileURLToPath } from 'node:url';
import { AT_ONCE } from '../command-load';
import type { Measurement } from '../measurement';
import { runPeer, verdict } from './comparison';

export interface RestateReport {
  version: string;
  rows: Measurement[];
}

const LOAD = fileURLToPath(new URL('restate-load.ts', import.meta.url));
const TARGETS: Record<string, number> = {
  [`${AT_ONCE} at once`]: 10,
  'one at a time, p50': 4,
  'one at a time, p99': 4,
};

const figureOf = ({ name }: Measurement): string => name.split(': ')[1]!;

/** Restate's rows for the same load. Its server asks GitHub for updates whatever its settings, so it runs isolated. */
export async function restateBeside(ours: Measurement[], directory: string): Promise<Measurement[]> {
  const command = [process.execPath, '--import', 'tsx', LOAD, directory];
  const report = await runPeer<RestateReport>({ peer: 'restate', command, isolated: true });
  if (typeof report === 'string') return [{ ...ours[0]!, name: 'Restate', value: NaN, note: report }];
  return report.rows.map((row) => {
    const own = ours.find((other) => figureOf(other) === figureOf(row))!;
    return { ...row, note: `${report.version}; ${verdict(own, row.value, TARGETS[figureOf(row)])}` };
  });
}
