import { InvalidArgumentError, type Command } from 'commander';
import type { ExportFactorsFlags } from '../actions/export-factors';
import type { FactorsFlags } from '../actions/factors';
import { serversOption, wholeNumber } from '../flags';
import { withSourceFlags } from '../source-flags';

const MAX_LABEL_MINUTES = 1_440;

function size(text: string): number {
  if (/^\d+(\.\d+)?(e\d{1,2})?$/i.test(text)) return Number(text);
  throw new InvalidArgumentError('It must be a number such as 50000.');
}

const minutesList = (text: string): number[] => [
  ...new Set(text.split(',').map((part) => wholeNumber(1, MAX_LABEL_MINUTES)(part.trim()))),
];

const withTableFlags = (command: Command): Command =>
  command
    .option('--out <file>', 'a .csv or .parquet file (default: CSV on stdout)')
    .option('--labels <minutes>', 'add forward returns to train on, as in 1,5', minutesList);

export function addFactorCommands(program: Command): void {
  const factors = program
    .command('factors')
    .description('compute minute bars, capital flows and derived factors from snapshots and trades')
    .argument('[scenario]', 'take the data and the settings from a scenario, in place of the flags')
    .option('--snapshots <files...>', 'order books: files or globs')
    .option('--trades <files...>', 'trades: files or globs')
    .option('--calendar <name>', '24x7 (default), us-equity or cn-a-share')
    .option('--big-trade-quantity <n>', 'a trade above this quantity is big (default: 50000)', size)
    .option('--big-trade-amount <n>', 'a trade above this value is big', size)
    .option('--group-by-order', "size a minute's trades of one aggressor order together")
    .option('--factors <modules...>', 'modules with your own factors');
  withSourceFlags(withTableFlags(factors)).action(async (scenario: string | undefined, flags: FactorsFlags) =>
    (await import('../actions/factors')).factors(scenario, flags),
  );

  const stored = program
    .command('export-factors')
    .description('write the factors that a running system has kept to a file')
    .addOption(serversOption())
    .option('--venue <name>', 'only this venue')
    .option('--symbol <name>', 'only this symbol')
    .option('--from <time>', 'the end of the first minute')
    .option('--to <time>', 'the end of the last minute');
  withTableFlags(stored).action(async (flags: ExportFactorsFlags) =>
    (await import('../actions/export-factors')).exportFactors(flags),
  );
}
