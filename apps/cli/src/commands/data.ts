import { Option, type Command } from 'commander';
import type { GenerateFlags } from '../actions/generate';
import type { ProfileFlags } from '../actions/profile';
import type { RecordFlags } from '../actions/record';
import { wholeNumber } from '../flags';
import { withSourceFlags } from '../source-flags';

export function addDataCommands(program: Command): void {
  program
    .command('generate')
    .description('write seeded synthetic books and trades, and a scenario that runs on them')
    .requiredOption('--out <dir>', 'the folder to write to')
    .addOption(new Option('--format <format>', 'the kind of file').choices(['csv', 'csv.gz', 'parquet']).default('csv'))
    .option('--seed <n>', 'the same seed gives the same data', wholeNumber(0, Number.MAX_SAFE_INTEGER), 1)
    .option('--snapshots <n>', 'books for each instrument', wholeNumber(1, 1_000_000_000), 6000)
    .option('--interval-ms <n>', 'the time between two books', wholeNumber(1, 3_600_000), 100)
    .option('--symbols <list>', 'names separated by commas, or how many (up to 9999)', 'ABC')
    .option('--venue <name>', 'their venue', 'sim')
    .option('--start <time>', 'the time of the first book (default: 2026-03-02T14:30:00Z)')
    .option('--perpetual', 'add SYMBOL-PERP for each symbol, which follows it at a moving basis')
    .option('--force', 'replace files that exist')
    .action(async (flags: GenerateFlags) => (await import('../actions/generate')).generate(flags));

  program
    .command('record')
    .description("save a live scenario's books and trades, and a scenario that backtests on them")
    .argument('<scenario>', 'a scenario file with the key "live"')
    .requiredOption('--out <dir>', 'the folder to write to; no file in it is replaced')
    .option('--seconds <n>', 'stop after this long (default: at Ctrl-C)', wholeNumber(1, 1_000_000_000))
    .action(async (scenario: string, flags: RecordFlags) =>
      (await import('../actions/record')).record(scenario, flags),
    );

  const profile = program
    .command('profile')
    .description('build a minute,weight table for VWAP from trades or candles')
    .argument('<files...>', 'files or globs')
    .option('--calendar <name>', "count minutes in this calendar's zone (default: that of the files' times)")
    .option('--before <day>', 'use only earlier days')
    .option('--out <file>', 'write the table here instead of to stdout')
    .option('--force', 'replace a file that exists');
  withSourceFlags(profile).action(async (files: string[], flags: ProfileFlags) =>
    (await import('../actions/profile')).profile(files, flags),
  );
}
