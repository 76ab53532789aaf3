import { InvalidArgumentError, Option, type Command } from 'commander';
import type { AlertListFlags } from '../actions/monitoring/alerts-live';
import type { PriceLimitFlags } from '../actions/monitoring/limits';
import type { AlertFlags, NbboFlags } from '../actions/monitoring/quote-files';
import type { ReportFlags } from '../actions/monitoring/report';
import type { SurveilFlags } from '../actions/monitoring/surveil';
import { serversOption, wholeNumber } from '../flags';
import type { ChangeFlags, RemoteFlags } from '../remote/session';
import { withSourceFlags } from '../source-flags';
import { changes, duration, talks } from './remote-flags';

const CALENDAR = 'us-equity, cn-a-share or 24x7 (default: us-equity)';
const decimalOption = (): Option => new Option('--decimal <mark>', 'for numbers such as 1,234').choices(['.', ',']);
const liveOption = (description: string): Option => new Option('--live', description);

function withQuoteSettings(command: Command): Command {
  return command
    .option('--max-quote-age-seconds <time>', "drop an exchange's quote once it is older than this", duration)
    .option('--regular-hours', "leave out what is outside the calendar's trading hours")
    .option('--calendar <name>', CALENDAR);
}

function addSurveil(program: Command): void {
  const surveil = program
    .command('surveil')
    .description('print a JSON alert for each minute in which a sector has more orders than its norm')
    .argument('[logs...]', 'FIX logs in time order, plain or gzipped; "-" is stdin')
    .option('--sectors <file>', 'a table with symbol, and sector or GICS Sector')
    .option('--norms <file>', 'a table with sector, timeslice and maxOrders')
    .addOption(decimalOption())
    .option('--calendar <name>', CALENDAR)
    .option('--children <files...>', "count a backtest's children.csv instead of FIX logs")
    .addOption(new Option('--learn', 'print norms learned from the days in the input').conflicts(['norms', 'live']))
    .option('--ignore-checksums', 'for logs that were edited or made anonymous')
    .addOption(liveOption('load the tables into a running system and send it the logs; else print its activity'))
    .option('--own-orders', "with --live and the tables: watch the system's own child orders too")
    .option('--keep-open', 'with --live: more logs will follow, so do not close the last minute');
  talks(surveil).action(async (logs: string[], flags: SurveilFlags) =>
    flags.live
      ? (await import('../actions/monitoring/surveil-live')).surveilLive(logs, flags)
      : (await import('../actions/monitoring/surveil')).surveil(logs, flags),
  );
}

function addNbbo(program: Command): void {
  const nbbo = program
    .command('nbbo')
    .description("print each symbol's best bid and ask, with trade statistics")
    .option('--quotes <files...>', 'files or globs with the quotes of each exchange')
    .option('--trades <files...>', 'files or globs with trades')
    .option('--at <time>', 'as of this ISO 8601 time (default: the end of the files)')
    .addOption(new Option('--changes', 'print a JSON line for each change instead').conflicts(['trades', 'csv']))
    .addOption(new Option('--csv', 'print CSV').conflicts('json'))
    .addOption(
      liveOption('of a running system').conflicts(
        'quotes trades at changes maxQuoteAgeSeconds regularHours calendar'.split(' '),
      ),
    );
  talks(withSourceFlags(withQuoteSettings(nbbo))).action(async (flags: NbboFlags) =>
    flags.live
      ? (await import('../actions/monitoring/nbbo-text')).nbboLive(flags)
      : (await import('../actions/monitoring/quote-files')).nbbo(flags),
  );
}

function addAlerts(program: Command): void {
  const live = (): Promise<typeof import('../actions/monitoring/alerts-live')> =>
    import('../actions/monitoring/alerts-live');
  const alerts = program
    .command('alerts')
    .description(
      'print a JSON alert each time that the NBBO of a file passes a limit, or use those of a running system',
    )
    .option('--quotes <files...>', 'files or globs with the quotes of each exchange')
    .option('--limits <file>', 'a table with symbol, bidHighTrigger, bidHighReset and so on');
  withSourceFlags(withQuoteSettings(alerts))
    .allowExcessArguments(false)
    .action(async (flags: AlertFlags) => (await import('../actions/monitoring/quote-files')).alerts(flags));

  const list = alerts
    .command('list')
    .description('print the latest stored alerts, oldest first')
    .option('--unacknowledged', 'only those that nobody has acknowledged')
    .option('--code <code>', 'only those of one kind, such as price_limit or order_flow')
    .option('--last <n>', 'how many', wholeNumber(1, 1_000_000), 50);
  talks(list).action(async (flags: AlertListFlags) => (await live()).list(flags));
  talks(alerts.command('watch').description('print alerts as they are raised')).action(async (flags: RemoteFlags) =>
    (await live()).watch(flags),
  );
  changes(alerts.command('ack').description('record who has seen alerts').argument('<ids...>')).action(
    async (ids: string[], flags: ChangeFlags) => (await live()).acknowledge(ids, flags),
  );
}

/** "none" gives the empty text. */
function price(text: string): string {
  if (/^none$/i.test(text)) return '';
  if (/^\d*\.?\d+$/.test(text)) return text;
  throw new InvalidArgumentError('It must be a price such as 158.80, or "none".');
}

function addLimits(program: Command): void {
  const actions = (): Promise<typeof import('../actions/monitoring/limits')> => import('../actions/monitoring/limits');
  const limits = program.command('limits').description('the price limits that raise alerts in a running system');
  const list = limits.command('list').alias('show').description('print the table').argument('[symbol]');
  talks(list.addOption(new Option('--csv', 'print a file for "limits load"').conflicts('json'))).action(
    async (symbol: string | undefined, flags: PriceLimitFlags) => (await actions()).list(symbol, flags),
  );

  const set = limits
    .command('set')
    .description('change some limits of a symbol; "none" empties one')
    .argument('<symbol>');
  for (const side of ['bid', 'ask']) {
    set
      .option(`--${side}-high-trigger <price>`, `alert when the best ${side} is above this`, price)
      .option(`--${side}-high-reset <price>`, 'and again when it is back at or below this', price)
      .option(`--${side}-low-trigger <price>`, `alert when the best ${side} is below this`, price)
      .option(`--${side}-low-reset <price>`, 'and again when it is back at or above this', price);
  }
  changes(set).action(async (symbol: string, flags: PriceLimitFlags) => (await actions()).set(symbol, flags));

  const load = limits
    .command('load')
    .description('set the rows of a file, all or none')
    .argument('<file>')
    .option('--replace', 'also remove the symbols that the file lacks')
    .addOption(decimalOption());
  changes(load).action(async (file: string, flags: PriceLimitFlags) => (await actions()).load(file, flags));
  changes(limits.command('remove').description('remove all limits of symbols').argument('<symbols...>')).action(
    async (symbols: string[], flags: PriceLimitFlags) => (await actions()).remove(symbols, flags),
  );
  const settings = limits.command('settings').description('print or replace the settings of the live NBBO');
  changes(withQuoteSettings(settings)).action(async (flags: PriceLimitFlags) => (await actions()).settings(flags));
}

function addReport(program: Command): void {
  const report = program
    .command('report')
    .description('sum trades by symbol, exchange and hour; --timezone is the zone of the report')
    .argument('[trades...]', "files or globs, such as a backtest's fills.csv")
    .addOption(new Option('--format <format>', 'of the report').choices(['xml', 'json', 'html']).default('xml'))
    .option('--day <day>', "only this day's trades, in the report's zone")
    .option('--file-timezone <zone>', "the zone of times that have none (default: the layout's, else --timezone)")
    .addOption(liveOption('the fills of a running system, read from its journal'))
    .option('--archive <dir>', 'with --live: where older parts of the journal were archived')
    .addOption(serversOption());
  withSourceFlags(report).action(async (files: string[], flags: ReportFlags) =>
    (await import('../actions/monitoring/report')).report(files, flags),
  );
}

export function addMonitoringCommands(program: Command): void {
  for (const add of [addSurveil, addNbbo, addAlerts, addLimits, addReport]) add(program);
}
