import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Command } from 'commander';
import { wholeNumber } from '../../apps/cli/src/flags';
import { formatTally } from '../audit/audit';
import { runChaos, type ChaosOptions, type Recovery } from './run';

const FINDINGS_SHOWN = 40;
/** For starting, letting the orders run out, and the audit. */
const EXTRA_MINUTES = 12;

const options = new Command('npm run chaos --')
  .description('kills, freezes and partitions a real cluster on loopback under load, and audits it')
  .option('--faults <count>', 'how many faults to strike', wholeNumber(0, 10_000), 100)
  .option('--minutes <count>', 'strike none after this long', wholeNumber(1, 90), 15)
  .option('--orders <count>', 'how many orders to keep running', wholeNumber(10, 100_000), 1_000)
  .option('--seed <seed>', 'chooses the market, the orders and the faults', wholeNumber(0, 2 ** 31), 1)
  .parse()
  .opts<ChaosOptions>();

const folder = mkdtempSync(join(tmpdir(), 'tranche-chaos-'));

// Every way out is an exit, because each process that was started has an exit handler that kills it.
function fail(reason: string): never {
  console.error(`${reason}. The logs and the store are in ${folder}`);
  process.exit(1);
}
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => fail(`Stopped by ${signal}`));
process.on('uncaughtException', (error) => fail(String(error.stack)));
setTimeout(() => fail('The run passed its time limit'), (options.minutes + EXTRA_MINUTES) * 60_000);

const seconds = (ms: number): number => Number((ms / 1_000).toFixed(2));
const recoveries: Recovery[] = [];
const { findings, tally } = await runChaos(folder, options, (recovery) => {
  const { fault, running, answeredMs, tradingMs } = recovery;
  const times = `answered after ${seconds(answeredMs)} s, repaired and trading after ${seconds(tradingMs)} s`;
  console.error(`${recoveries.push(recovery)}. ${fault}, with ${running} orders: ${times}`);
});

function summaryOf(fault: string): object {
  const own = recoveries.filter((recovery) => recovery.fault === fault);
  const times = own.map(({ answeredMs }) => seconds(answeredMs)).sort((a, b) => a - b);
  return { faults: own.length, 'median s': times[times.length >> 1], 'worst s': times.at(-1) };
}

console.log(`${formatTally(tally)}\n\nFrom each fault until orders on every shard answered:`);
console.table(Object.fromEntries(recoveries.map(({ fault }) => [fault, summaryOf(fault)]).sort()));
for (const { rule, message } of findings.slice(0, FINDINGS_SHOWN)) console.log(`${rule}: ${message}`);
console.log(`${recoveries.length} of ${options.faults} faults struck, ${findings.length} findings`);
if (findings.length > 0) fail('The audit failed');
rmSync(folder, { recursive: true });
process.exit(0);
