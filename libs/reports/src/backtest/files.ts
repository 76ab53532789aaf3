import { toIso } from '@tranche/contracts';
import type { TextSpool } from '@tranche/datafiles';
import { csvFile } from '../csv';
import type { OutputFile } from '../output-folder';
import { pageFile } from '../page/shell';
import { INSPECTOR_FILE } from './inspector-file';
import type { MarketSamples } from './market-samples';
import { backtestPage } from './page';
import type { BacktestRun } from './run';
import type { BacktestSummary } from './summary';

export interface RecordedBacktest extends BacktestRun {
  readonly summary: BacktestSummary;
  readonly history: TextSpool;
  readonly market: MarketSamples;
}

function* childRows({ result }: BacktestRun): Generator<object> {
  for (const { child, closedAt, filledQuantity, status } of result.children) {
    const { id, parentId, venue, symbol, side, type, price, quantity } = child;
    const times = { sentAt: toIso(child.sentAt), closedAt: closedAt === undefined ? undefined : toIso(closedAt) };
    yield { id, parentId, venue, symbol, side, type, price, quantity, filledQuantity, status, ...times };
  }
}

function* fillRows({ result }: BacktestRun): Generator<object> {
  for (const fill of result.fills) yield { ...fill, time: toIso(fill.time) };
}

const SIGNALS_FILE = csvFile<BacktestRun>(
  'signals.csv',
  'time,firedAt,strategy,venue,symbol,score,side,quantity,orderId,status,filledQuantity,averagePrice',
  ({ result }) => {
    const orders = new Map(result.orders.map((order) => [order.id, order]));
    return result.signals.map((signal) => {
      const { state = 'Refused', filledQuantity = '0', averagePrice } = orders.get(signal.orderId ?? '') ?? {};
      return { ...signal, status: signal.orderId ? state : 'Capped', filledQuantity, averagePrice };
    });
  },
);

export const BACKTEST_FILES: readonly OutputFile<RecordedBacktest>[] = [
  {
    name: 'orders.json',
    mark: /^\[\]|"submittedAt"/,
    content: ({ result }) => `${JSON.stringify(result.orders, null, 2)}\n`,
  },
  csvFile(
    'children.csv',
    'id,parentId,sentAt,closedAt,venue,symbol,side,type,price,quantity,filledQuantity,status',
    childRows,
  ),
  csvFile('fills.csv', 'time,childId,parentId,venue,symbol,side,price,quantity,fee,liquidity', fillRows),
  csvFile(
    'positions.csv',
    'portfolio,venue,symbol,quantity,averagePrice,markPrice,realizedPnl,unrealizedPnl,fees,netPnl',
    ({ summary }) => summary.positions,
  ),
  SIGNALS_FILE,
  {
    name: 'replies.jsonl',
    mark: /^\{"ok":/,
    content: ({ result }) => result.replies.map((reply) => `${JSON.stringify(reply)}\n`).join(''),
  },
  { name: 'history.jsonl', mark: /^\{"version":\d+,"orderId":/, content: ({ history }) => history.read() },
  INSPECTOR_FILE,
  pageFile('report.html', (run) => backtestPage(run, run.summary, run.market)),
];
