import { Command, Option } from 'commander';
import { addTally, formatTally, type Tally } from '../audit/audit';
import { wholeNumber } from '../../apps/cli/src/flags';
import { simulate, type SimulationOptions } from './simulate';

const FINDINGS_SHOWN = 5;
const number = wholeNumber(0, 2 ** 31);

const flags = new Command('npm run simulate --')
  .description('runs a cluster in memory under seeded faults, and audits it')
  .option('--seeds <count>', 'how many seeds to run', number, 200)
  .option('--from <seed>', 'the first of them', number, 1)
  .option('--seed <seed>', 'replay one seed, and print its faults and logs', number)
  .option('--journal', 'with --seed: print every command and journalled step as well')
  .addOption(new Option('--faults <kind>', 'what may fail').choices(['all', 'messages']).default('all'))
  .parse()
  .opts<{ seeds: number; from: number; seed?: number; journal?: boolean } & Pick<SimulationOptions, 'faults'>>();

const [first, count] = flags.seed === undefined ? [flags.from, flags.seeds] : [flags.seed, 1];
const onTrace = flags.seed === undefined ? undefined : console.error;
const total: Tally = {};
let failures = 0;
for (let seed = first; seed < first + count; seed++) {
  const { findings, tally, evidence } = await simulate(seed, { faults: flags.faults, onTrace });
  addTally(total, tally);
  if (onTrace && flags.journal) {
    for (const exchange of evidence.exchanges) console.log(JSON.stringify(exchange));
    for await (const { shard, position, record } of evidence.journal)
      for (const step of record.steps) console.log(JSON.stringify({ shard, position, ...step }));
  }
  if (findings.length > 0) failures++;
  for (const { rule, message } of findings.slice(0, FINDINGS_SHOWN)) console.log(`seed ${seed}: ${rule}: ${message}`);
  if ((seed - first + 1) % 500 === 0) console.error(`${seed - first + 1} seeds, ${failures} failed`);
}
console.log(`${formatTally(total)}\n${count} seeds, ${failures} failed`);
process.exitCode = failures > 0 ? 1 : 0;
