import type { Command } from 'commander';
import type { InspectFlags } from '../actions/inspect';
import { portNumber } from '../flags';

export function addConsoleCommands(program: Command): void {
  program
    .command('inspect')
    .description("serve a backtest's orders in the console's inspector, on loopback")
    .argument('<folder>', 'the --out of "tranche backtest"')
    .option('--http-port <n>', 'the HTTP port; 0 takes a free one', portNumber, 8481)
    .action(async (folder: string, flags: InspectFlags) => (await import('../actions/inspect')).inspect(folder, flags));

  program
    .command('chart')
    .description("print the parent order's state chart as Mermaid")
    .action(async () => (await import('../actions/chart')).chart());
}
