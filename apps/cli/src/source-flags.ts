import type { Command } from 'commander';

export interface SourceFlags {
  readonly venue?: string;
  readonly symbol?: string;
  readonly date?: string;
  readonly timezone?: string;
  readonly timeUnit?: string;
  readonly dateOrder?: string;
  readonly decimal?: string;
  readonly priceScale?: string;
  readonly columns?: string;
}

/** The options of a scenario's data source, for commands that read files directly. */
export function withSourceFlags(command: Command): Command {
  return command
    .option('--venue <name>', 'the venue to read, or that of files that name none')
    .option('--symbol <name>', 'the symbol to read, or that of files that name none')
    .option('--date <day>', 'the day of files that hold times of day (default: from the file name)')
    .option('--timezone <zone>', 'the zone of times that have none, such as America/New_York')
    .option('--time-unit <unit>', 's, ms, us or ns, for times that are numbers (default: by their size)')
    .option('--date-order <order>', 'dmy or mdy, for dates such as 02/03/2026')
    .option('--decimal <mark>', '"." or ",", for numbers such as 1,234')
    .option('--price-scale <n>', 'what prices in the file are divided by')
    .option('--columns <map>', 'columns by name or position, as in time=When,price=2,quantity=3');
}
