import type { Setup } from '@tranche/contracts';
import { calendarOf } from '@tranche/market';
import type { BarChart, Block, Page } from '../page/model';
import { tableOf } from '../page/table-of';
import type { MarketSamples } from './market-samples';
import { skippedNotes } from './notes';
import { OrderDetails } from './order-details';
import { profitChart } from './profit';
import type { BacktestRun } from './run';
import type { BacktestSummary } from './summary';
import { headline, ORDER_COLUMNS, outcomeTables, SLIPPAGE_COLUMNS } from './tables';

const MOST_BARS = 12;

/** The exchange's zone where every instrument has the same. */
export function timezoneOf({ instruments }: Setup): string {
  const zones = [...new Set(instruments.map(({ calendar }) => calendarOf(calendar).timezone))];
  return zones.length === 1 ? zones[0]! : 'UTC';
}

export function backtestPage(run: BacktestRun, summary: BacktestSummary, market: MarketSamples): Page {
  const { orders } = summary;
  const details = new OrderDetails(run, market);
  const table = tableOf('Choose an order to see its charts', orders, [...ORDER_COLUMNS, ...SLIPPAGE_COLUMNS]);
  const blocks: Block[] = [
    { type: 'notes', items: [...summary.notes, ...skippedNotes(run)] },
    { type: 'heading', text: 'Orders', detail: 'Costs are in basis points, and positive when against us.' },
    { ...table, details: orders.map((order) => details.of(order)) },
    { type: 'heading', text: 'The whole run' },
    { type: 'row', blocks: [profitChart(run, market), shortfallChart(summary)] },
    ...outcomeTables(summary),
  ];
  return {
    title: `Backtest of ${run.name}`,
    subtitle: headline(summary),
    timezone: timezoneOf(run.setup),
    blocks,
    shared: details.shared,
  };
}

/** An arbitrage is judged by its profit, so it is left out. */
function shortfallChart({ orders }: BacktestSummary): BarChart {
  const bars = orders
    .filter(({ tca, realizedPnl }) => tca.shortfallBps !== null && realizedPnl === undefined)
    .map(({ id, tca }) => ({ name: id, value: Number(tca.shortfallBps) }))
    .sort((a, b) => b.value - a.value);
  const which = bars.length > MOST_BARS ? `the ${MOST_BARS} costliest orders` : 'each order';
  return {
    type: 'barChart',
    title: `Shortfall of ${which}, bps`,
    figure: 'bps',
    costs: true,
    // One bar alone compares nothing.
    bars: bars.length > 1 ? bars.slice(0, MOST_BARS) : [],
  };
}
