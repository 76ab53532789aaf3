#!/usr/bin/env node
import { Command, CommanderError } from 'commander';
import manifest from '../../../package.json' with { type: 'json' };
import { addBacktestCommands } from './commands/backtest';
import { addConsoleCommands } from './commands/console';
import { addDataCommands } from './commands/data';
import { addFactorCommands } from './commands/factors';
import { addMonitoringCommands } from './commands/monitoring';
import { addOrderCommands } from './commands/order';
import { addRiskCommands } from './commands/risk';
import { addRunCommands } from './commands/run';
import { addStoreCommands } from './commands/store';
import { addSystemCommands } from './commands/system';

const EXIT_BAD_INPUT = 2;

const program = new Command('tranche')
  .description('Works large parent orders as child orders, in a backtest or durably over NATS.')
  .version(manifest.version)
  .exitOverride();

// Each file under commands/ declares flags only, and imports its action when it runs, so that start-up stays quick.
addBacktestCommands(program);
addRunCommands(program);
addStoreCommands(program);
addOrderCommands(program);
addRiskCommands(program);
addSystemCommands(program);
addConsoleCommands(program);
addDataCommands(program);
addFactorCommands(program);
addMonitoringCommands(program);

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) process.exit(error.exitCode === 0 ? 0 : EXIT_BAD_INPUT);
  if (!(error instanceof Error) || error.name !== 'InputError') throw error;
  // The message may quote a file.
  const { terminalText } = await import('@tranche/reports/text');
  process.stderr.write(`error: ${error.message.split('\n').map(terminalText).join('\n')}\n`);
  process.exit(EXIT_BAD_INPUT);
}
