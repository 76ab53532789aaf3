import {
  DEFAULT_PORTFOLIO,
  fromIso,
  instrumentKey,
  instrumentName,
  instrumentRefSchema,
  toIso,
  type InstrumentRef,
} from '@tranche/contracts';
import type { OrderRequest, OrderView } from '@tranche/orders';
import { groupBy } from '../group-by';
import { counted, figureText } from '../page/figures';
import type { BacktestInput, BacktestRun } from './run';

const NAMES_LISTED = 5;

export function listed(repeated: readonly string[]): string {
  const names = [...new Set(repeated)];
  const more = names.length - NAMES_LISTED;
  return more > 0 ? `${names.slice(0, NAMES_LISTED).join(', ')} and ${more} more` : names.join(', ');
}

/** The order's own instrument, and an arbitrage's future. */
export function instrumentsOf(order: OrderRequest): InstrumentRef[] {
  const future = order.algo.type === 'arbitrage' && instrumentRefSchema.safeParse(order.algo.future).data;
  return future ? [order, future] : [order];
}

/** What a reader must know before trusting the figures. */
export function notesOf(run: BacktestRun): string[] {
  const { orders, fills } = run.result;
  return [
    ...dataEndNotes(run, orders),
    ...feeNotes(run, fills),
    ...impactNotes(orders),
    ...rejectNotes(run),
    ...unusedLimitNotes(run),
  ];
}

export function dataEndNotes({ setup }: BacktestInput, orders: readonly OrderView[]): string[] {
  const uses = orders.flatMap((order) => instrumentsOf(order).map((ref) => ({ order, key: instrumentKey(ref) })));
  const byInstrument = groupBy(uses, ({ key }) => key);
  return setup.instruments.flatMap((instrument, index) => {
    const endsAt = setup.dataEndsAt?.[index] ?? null;
    const late = (byInstrument.get(instrumentKey(instrument)) ?? [])
      .filter(({ order }) => fromIso(order.endedAt ?? order.endTime) > (endsAt ?? 0))
      .map(({ order }) => order.id);
    if (late.length === 0) return [];
    const [name, ids] = [instrumentName(instrument), listed(late)];
    return endsAt === null
      ? `There is no data for ${name}, so ${ids} could not trade.`
      : `The data ran out for ${name} at ${toIso(endsAt)}, before the end of ${ids}; nothing traded after that.`;
  });
}

export function feeNotes({ setup }: BacktestInput, trades: readonly InstrumentRef[]): string[] {
  const keys = new Set(trades.map(instrumentKey));
  const traded = setup.instruments.filter((instrument) => keys.has(instrumentKey(instrument)));
  const free = traded.filter(
    ({ makerFeeBps = setup.simulator.makerFeeBps, takerFeeBps = setup.simulator.takerFeeBps }) =>
      Number(makerFeeBps) === 0 && Number(takerFeeBps) === 0,
  );
  if (free.length === 0) return [];
  const where = free.length === traded.length ? '' : ` for ${listed(free.map(instrumentName))}`;
  return [`This run had no fees${where}: set makerFeeBps and takerFeeBps on an instrument or under simulator.`];
}

export function skippedNotes({ data }: BacktestInput): string[] {
  return Object.entries(data.skipped).map(([reason, count]) => `Skipped ${figureText(count, 'exact')} ${reason}.`);
}

export function impactNotes(orders: readonly OrderView[]): string[] {
  const ids = orders.filter(({ tca }) => Number(tca.participation) > 1).map(({ id }) => id);
  if (ids.length === 0) return [];
  return [
    `${listed(ids)} filled more than the market traded meanwhile. Recorded prices do not react, so expect a higher cost.`,
  ];
}

function rejectNotes({ result }: BacktestRun): string[] {
  const rejected = result.children.filter(({ status }) => status === 'rejected');
  return [...groupBy(rejected, ({ child }) => child.parentId)].map(
    ([id, events]) =>
      `The venue rejected ${counted(events.length, 'child', 'children')} of ${id}; the last: ${events.at(-1)!.reason}.`,
  );
}

/** A misspelt name leaves the portfolio that was meant without its limits. */
function unusedLimitNotes({ setup, commands, result }: BacktestRun): string[] {
  const asked = commands.map(({ body }) =>
    String((body as { portfolio?: unknown } | null)?.portfolio ?? DEFAULT_PORTFOLIO),
  );
  const used = new Set([...asked, ...result.portfolios.map(({ name }) => name)]);
  const unused = Object.keys(setup.risk.portfolios).filter((name) => !used.has(name));
  return unused.length === 0 ? [] : [`risk.portfolios has limits for ${listed(unused)}, which no order belongs to.`];
}
