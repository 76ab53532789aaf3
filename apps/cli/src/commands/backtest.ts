import type { Command } from 'commander';
import type { BacktestFlags } from '../actions/backtest';

export function addBacktestCommands(program: Command): void {
  program
    .command('backtest')
    .description('run a scenario on recorded data, with no server, and print how each order did')
    .argument('<scenario>', 'a scenario file')
    .option('--out <dir>', 'write orders, children, fills, positions, history and report.html to this folder')
    .option('--json', 'print the summary as JSON')
    .action(async (scenario: string, flags: BacktestFlags) =>
      (await import('../actions/backtest')).backtest(scenario, flags),
    );
}
