import { spawnSync } from 'node:child_process';
import { median } from './measurement';

/** Makes a process print its peak memory in KiB as the last line of stderr. */
const PRINT_PEAK_MEMORY = 'data:text/javascript,process.on("exit",()=>console.error(process.resourceUsage().maxRSS))';

/** Node reads extra certificates before anything else, which would add the same time to both sides of a ratio. */
export const PLAIN_ENV = { ...process.env, NODE_EXTRA_CA_CERTS: undefined, NODE_OPTIONS: undefined };

export interface ProcessRun {
  readonly seconds: number;
  readonly mebibytes: number;
  readonly stdout: string;
  readonly stderr: string;
}

/** Node with these arguments, from start to exit: the median time of three runs, and the highest peak of memory. */
export function timeProcess(args: readonly string[], cwd?: string): ProcessRun {
  const runs = Array.from({ length: 3 }, (): ProcessRun => {
    const start = performance.now();
    const options = { cwd, env: PLAIN_ENV, encoding: 'utf8', maxBuffer: 2 ** 30 } as const;
    const { status, stdout, stderr } = spawnSync(process.execPath, ['--import', PRINT_PEAK_MEMORY, ...args], options);
    if (status !== 0) throw new Error(stderr);
    const seconds = (performance.now() - start) / 1_000;
    return { seconds, mebibytes: Number(stderr.trim().split('\n').at(-1)) / 1_024, stdout, stderr };
  });
  const mebibytes = Math.max(...runs.map((run) => run.mebibytes));
  return { ...runs[0]!, seconds: median(runs.map((run) => run.seconds)), mebibytes };
}
