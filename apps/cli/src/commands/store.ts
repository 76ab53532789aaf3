import { Option, type Command } from 'commander';
import type { RestoreFlags, SaveFlags } from '../actions/store';
import { serversOption, wholeNumber } from '../flags';

const actions = (): Promise<typeof import('../actions/store')> => import('../actions/store');

export function addStoreCommands(program: Command): void {
  const archive = program
    .command('archive')
    .description('move old journal records to compressed files; safe while the cluster runs')
    .option('--to <dir>', 'the archive folder; use the same one each time')
    .addOption(serversOption())
    .action(async (flags: Partial<SaveFlags>) => {
      // A required option would be demanded of the subcommand too.
      if (flags.to === undefined) return archive.error("error: required option '--to <dir>' not specified");
      await (await actions()).archive({ ...flags, to: flags.to });
    });

  archive
    .command('show')
    .description("print an order's archived steps, one JSON object a line; needs no server")
    .argument('<id>', "the order's id")
    .requiredOption('--from <dir>', 'the archive folder')
    .action(async (id: string, { from }: { from: string }) => (await actions()).showArchived(id, from));

  program
    .command('backup')
    .description('copy the store to a folder; safe while the cluster runs')
    .requiredOption('--to <dir>', 'a new or empty folder')
    .addOption(serversOption())
    .action(async (flags: SaveFlags) => (await actions()).backup(flags));

  program
    .command('restore')
    .description('fill empty servers from a backup, before any node starts on them')
    .requiredOption('--from <dir>', 'the backup folder')
    .addOption(serversOption())
    .addOption(
      new Option('--store <dir>', 'restore into a new store for "tranche up" instead').conflicts([
        'servers',
        'replicas',
      ]),
    )
    .option('--replicas <n>', 'copies of the store (default: 3 on a NATS cluster, else 1)', wholeNumber(1, 5))
    .action(async (flags: RestoreFlags) => (await actions()).restoreBackup(flags));
}
