import { execFileSync } from 'node:child_process';
import { connect } from '@tranche/client';
import { CLI } from '../support/processes';
import { startSystem, taking } from '../support/running-system';
import { median, secondsOf, type Benchmark } from './measurement';
import { PLAIN_ENV } from './whole-process';

const RUNS = 21;

/** Whole processes, taken in turns so that a busy moment costs each of them the same. */
export const benchStartUp: Benchmark = async ({ scale }) => {
  const system = await startSystem();
  try {
    const client = await connect({ servers: system.url });
    const size = 100 * scale;
    await Promise.all(Array.from({ length: size }, (_, index) => client.submit(taking(`order-${index}`))));
    await client.waitUntilFinished(`order-${size - 1}`).finally(() => client.close());
    const commands = [
      { name: 'node -e 0', args: ['-e', '0'] },
      { name: 'tranche --help', args: [CLI, '--help'], target: 3 },
      { name: 'tranche order show', args: [CLI, 'order', 'show', 'order-0', '--servers', system.url], target: 6 },
    ].map((command) => ({ ...command, times: [] as number[] }));
    for (let run = 0; run < RUNS; run++) {
      for (const { args, times } of commands)
        times.push(await secondsOf(() => execFileSync(process.execPath, args, { env: PLAIN_ENV })));
    }
    const floor = median(commands[0]!.times);
    return commands.map(({ name, times, target }) => ({
      name,
      size: `${size} orders`,
      value: 1_000 * median(times),
      unit: 'ms',
      note: target ? `${(median(times) / floor).toFixed(1)}× node; target at most ${target}×` : undefined,
    }));
  } finally {
    await system.stop();
  }
};
