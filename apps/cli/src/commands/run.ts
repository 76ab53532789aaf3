import bytes from 'bytes';
import { InvalidArgumentError, Option, type Command } from 'commander';
import type { NodeFlags } from '../actions/node';
import type { ReplayFlags } from '../actions/replay';
import type { UpFlags } from '../actions/up';
import { portNumber, serversOption, wholeNumber } from '../flags';

const MAX_SPEED = 1_000_000;

function speedOption(): Option {
  return new Option('--speed <factor>', 'market seconds for each real second (default: 1)').argParser((text) => {
    if (Number(text) > 0 && Number(text) <= MAX_SPEED) return Number(text);
    throw new InvalidArgumentError(`It must be a number above 0 and up to ${MAX_SPEED}.`);
  });
}

function storageLimitOption(description: string): Option {
  return new Option('--storage-limit <size>', `submits are refused from 80% of this ${description}`).argParser(
    (text) => {
      const size = /^\d+(\.\d+)? *[MGT]i?B$/i.test(text) ? bytes.parse(text.replace(/i/i, '')) : 0;
      if (size) return size;
      throw new InvalidArgumentError('It must be a size in MB, GB or TB, such as 30GB.');
    },
  );
}

export function addRunCommands(program: Command): void {
  program
    .command('up')
    .description(
      'start a NATS server and one node on loopback, and run a scenario, replayed or live; the same store goes on where it stopped',
    )
    .argument('[scenario]', 'a scenario file (default: the one that this store ran last)')
    .option('--demo', 'use the bundled example')
    .option('--store <dir>', 'where orders are kept', '.tranche')
    .option('--port <n>', 'the NATS port; 0 takes a free one', portNumber, 4222)
    .option('--http-port <n>', 'the HTTP port; 0 takes a free one', portNumber, 8480)
    .addOption(storageLimitOption('(default: three quarters of the free disk)'))
    .addOption(speedOption())
    .action(async (scenario: string | undefined, flags: UpFlags) =>
      (await import('../actions/up')).up(scenario, flags),
    );

  program
    .command('node')
    .description('run one member of a cluster')
    .addOption(serversOption())
    .option('--roles <list>', 'the roles whose shards it may run, separated by commas (default: all)')
    .option('--name <name>', 'unique among running nodes (default: the host name and a random suffix)')
    .option('--http-port <n>', 'serve HTTP on this port; 0 takes a free one', portNumber)
    .option('--http-host <host>', 'the address to serve HTTP on (default: 127.0.0.1)')
    .addOption(storageLimitOption("size, over all replicas (default: the NATS account's limit)"))
    .option('--algorithms <modules...>', 'modules with your own algorithms; every node needs the same')
    .option('--factors <modules...>', 'modules with your own factors; every node with the role factors needs the same')
    .option('--replicas <n>', 'copies of a new store (default: 3 on a NATS cluster, else 1)', wholeNumber(1, 5))
    .option('--shards <n>', 'shards for each role in a new store (default: 4)', wholeNumber(1, 64))
    .action(async (flags: NodeFlags) => (await import('../actions/node')).node(flags));

  program
    .command('replay')
    .description('load a scenario into a running cluster and feed its data; its clock runs until this is stopped')
    .argument('<scenario>', 'a scenario file')
    .addOption(serversOption())
    .addOption(speedOption())
    .action(async (scenario: string, flags: ReplayFlags) =>
      (await import('../actions/replay')).replay(scenario, flags),
    );

  program
    .command('feed')
    .description("load a live scenario into a running cluster and feed it the exchanges' books and trades")
    .argument('<scenario>', 'a scenario file with the key "live"')
    .addOption(serversOption())
    .action(async (scenario: string, flags: ReplayFlags) => (await import('../actions/replay')).feed(scenario, flags));
}
