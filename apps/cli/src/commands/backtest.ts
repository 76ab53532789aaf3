import type { Command } from 'commander';
import type { BacktestFlags } from '../actions/backtest';
import type { CompareFlags } from '../actions/compare';
import { wholeNumber } from '../flags';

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

  program
    .command('compare')
    .description("run each of a scenario's orders alone, over several start times, and rank them by cost")
    .argument('<scenario>', 'a scenario file')
    .option('--starts <n>', 'how many start times, spread evenly over the data', wholeNumber(1, 1_000), 5)
    .option('--out <dir>', 'write ranking.csv, runs.csv and compare.html to this folder')
    .option('--json', 'print the comparison as JSON')
    .action(async (scenario: string, flags: CompareFlags) =>
      (await import('../actions/compare')).compare(scenario, flags),
    );
}
