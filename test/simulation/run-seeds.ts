import { addTally, type Tally } from '../audit/audit';
import { simulate, type SimulationOptions } from './simulate';

/** Seeds 1 to `count`: what the auditor found, each with its seed, and all that happened. */
export async function runSeeds(
  count: number,
  options: SimulationOptions,
): Promise<{ findings: string[]; tally: Tally }> {
  const findings: string[] = [];
  const tally: Tally = {};
  for (let seed = 1; seed <= count; seed++) {
    const run = await simulate(seed, options);
    findings.push(...run.findings.map(({ rule, message }) => `seed ${seed}: ${rule}: ${message}`));
    addTally(tally, run.tally);
  }
  return { findings, tally };
}
