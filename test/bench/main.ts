import { randomInt } from 'node:crypto';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import type { Benchmark, Measurement } from './measurement';

const BENCHMARKS: Record<string, () => Promise<Benchmark>> = {
  'start-up': async () => (await import('./start-up')).benchStartUp,
  commands: async () => (await import('./commands')).benchCommands,
  failover: async () => (await import('./failover')).benchFailover,
  'live-orders': async () => (await import('./live-orders')).benchLiveOrders,
  limits: async () => (await import('./limits')).benchLimits,
  'live-feed': async () => (await import('./live-feed')).benchLiveFeed,
  backtest: async () => (await import('./backtest')).benchBacktest,
  factors: async () => (await import('./factors')).benchFactors,
  console: async () => (await import('./console')).benchConsole,
  layouts: async () => (await import('./layouts')).benchLayouts,
  monitoring: async () => (await import('./monitoring')).benchMonitoring,
};

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    json: { type: 'string' },
    seed: { type: 'string' },
    small: { type: 'boolean' },
    large: { type: 'boolean' },
  },
});
const unknown = positionals.find((name) => !Object.hasOwn(BENCHMARKS, name));
if (unknown) throw new Error(`There is no benchmark "${unknown}". Choose from: ${Object.keys(BENCHMARKS).join(', ')}`);

const scales: readonly (1 | 10)[] = values.small ? [1] : values.large ? [10] : [1, 10];
const seed = Number(values.seed ?? randomInt(1e9));
const machine = `${cpus().length} × ${cpus()[0]?.model}, Node ${process.version}`;
const results: (Measurement & { benchmark: string })[] = [];
console.log(`seed ${seed}; ${machine}`);

for (const benchmark of positionals.length > 0 ? positionals : Object.keys(BENCHMARKS)) {
  console.log(`\n${benchmark}`);
  const run = await BENCHMARKS[benchmark]!();
  for (const scale of scales) {
    const directory = await mkdtemp(join(tmpdir(), 'tranche-bench-'));
    const measurements = await run({ seed, scale, directory }).finally(() => rm(directory, { recursive: true }));
    for (const { name, size, value, unit, note = '' } of measurements) {
      const figure = Number.isNaN(value) ? 'missing' : value.toLocaleString('en-US', { maximumSignificantDigits: 3 });
      const sized = size.toLocaleString('en-US').padStart(18);
      console.log(`  ${name.padEnd(58)} ${sized} ${figure.padStart(12)} ${unit.padEnd(12)} ${note}`.trimEnd());
    }
    results.push(...measurements.map((measurement) => ({ benchmark, ...measurement })));
  }
}

if (values.json) await writeFile(values.json, JSON.stringify({ seed, machine, results }, null, 2));
