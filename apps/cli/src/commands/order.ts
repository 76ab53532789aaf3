import { InvalidArgumentError, Option, type Command } from 'commander';
import type { AmendFlags, HistoryFlags, ListFlags, TerminateFlags } from '../actions/order';
import type { SubmitFlags } from '../actions/order-submit';
import type { WatchFlags } from '../actions/order-watch';
import { wholeNumber } from '../flags';
import type { ChangeFlags, RemoteFlags } from '../remote/session';
import { changes, duration, talks } from './remote-flags';

const actions = (): Promise<typeof import('../actions/order')> => import('../actions/order');
const count = wholeNumber(1, 1e9);

function integer(text: string): number {
  if (/^[+-]?\d+$/.test(text)) return Number(text);
  throw new InvalidArgumentError('It must be a whole number.');
}

function withTerms(command: Command): Command {
  return command
    .option('--quantity <size>', 'the size in shares, coins or contracts')
    .option('--notional <amount>', 'the size in the quote currency')
    .option('--limit-price <price>', 'no child is priced beyond this')
    .option('--end-time <time>', 'ISO 8601, with a zone');
}

function withFilters(command: Command): Command {
  return command
    .option('--portfolio <name>', 'only this portfolio')
    .option('--venue <name>', 'only this venue')
    .option('--symbol <name>', 'only this symbol')
    .option('--batch-id <name>', 'only this batch');
}

const SUBMIT_EXAMPLES = `
Examples:
  tranche order submit --venue sim --symbol ABC --side buy --quantity 5000 --duration 10m --algo twap --slices 20
  tranche order submit order.yaml --id A-2 --param intervalSeconds.min=5 --param intervalSeconds.max=10`;

function addSubmit(order: Command): void {
  const submit = order
    .command('submit')
    .description('start a parent order')
    .argument('[file]', 'the order as JSON or YAML, or - for standard input; flags override it')
    .option('--id <id>', 'letters, digits, - and _ (default: a new one)')
    .option('--venue <name>', 'where the instrument trades')
    .option('--symbol <name>', 'its symbol there')
    .option('--side <side>', 'buy or sell');
  withTerms(submit)
    .option('--duration <time>', 'in place of --end-time: 90s, 5m, 1.5h', duration)
    .option('--start-time <time>', 'ISO 8601, with a zone (default: now)')
    .option('--finish <time>', 'for this long before the end, cross the spread with what remains', duration)
    .option('--order-type <type>', 'limit or market (default: limit)')
    .option('--peg <price>', 'bid, ask or mid (default: the far touch)')
    .option('--peg-offset-ticks <n>', 'moves the peg; positive is more aggressive', integer)
    .option('--post-only', 'never take liquidity')
    .option('--portfolio <name>', 'whose limits and positions apply (default: default)')
    .option('--batch-id <name>', 'a label for a group of orders')
    .option('--wait', 'print the order when it has finished; exit with 1 unless it is Placed')
    .optionsGroup('Algorithm:')
    .option('--algo <type>', 'twap, vwap, iceberg, pov, direct, arbitrage, or your own')
    .option('--slices <n>', 'for twap', integer)
    .option('--clip <size>', 'for iceberg and arbitrage')
    .option('--rate <share>', 'for pov: 0.1 is a tenth of the volume')
    .option('--param <name=value>', 'any other parameter; repeat it for more', (text, list: string[] = []) => [
      ...list,
      text,
    ]);
  changes(submit)
    .addHelpText('after', SUBMIT_EXAMPLES)
    .action(async (file: string | undefined, flags: SubmitFlags) =>
      (await import('../actions/order-submit')).submit(file, flags),
    );
}

export function addOrderCommands(program: Command): void {
  const order = program.command('order').description('submit, steer and follow orders in a running system');
  const about = (name: string, description: string): Command =>
    order.command(name).description(description).argument('<id>', "the order's id");
  addSubmit(order);

  changes(about('pause', 'cancel working children, and send no more until it is resumed')).action(
    async (id: string, flags: ChangeFlags) => (await actions()).pause(id, flags),
  );
  changes(about('resume', 'go on with a paused order')).action(async (id: string, flags: ChangeFlags) =>
    (await actions()).resume(id, flags),
  );
  changes(about('terminate', 'end an order').option('--no-flatten', 'let an arbitrage keep what it holds')).action(
    async (id: string, flags: TerminateFlags) => (await actions()).terminate(id, flags),
  );
  changes(withTerms(about('amend', 'change the total size, the limit price or the end time'))).action(
    async (id: string, flags: AmendFlags) => (await actions()).amend(id, flags),
  );
  talks(about('show', 'print one order')).action(async (id: string, flags: RemoteFlags) =>
    (await actions()).show(id, flags),
  );

  const list = withFilters(order.command('list').description('print orders, sorted by id'))
    .option('--live', 'leave out orders that have ended')
    .option('--state <state>', 'Init, Placing, Pause, Placed, TimedOut or Terminate')
    .option('--after <id>', 'start after this id')
    .option('--limit <n>', 'at most this many (default: 1,000 in a table, all as JSON)', count);
  talks(list).action(async (flags: ListFlags) => (await actions()).list(flags));

  const watch = withFilters(order.command('watch').description('print a line for each change'))
    .argument('[id]', 'one order, until it has finished (default: all live orders)')
    .addOption(new Option('--events <type>', 'print these instead').choices(['child', 'fill', 'alert', 'book']));
  talks(watch).action(async (id: string | undefined, flags: WatchFlags) =>
    (await import('../actions/order-watch')).watch(id, flags),
  );

  talks(about('history', 'print each step of an order').option('--last <n>', 'only the latest steps', count)).action(
    async (id: string, flags: HistoryFlags) => (await actions()).history(id, flags),
  );
}
