import { fromIso } from '@tranche/contracts';
import { pointsOf } from '../backtest/points';
import { refusedTable, SLIPPAGE_COLUMNS, STATE_TONES } from '../backtest/tables';
import { csvFile } from '../csv';
import { groupBy } from '../group-by';
import type { OutputFile } from '../output-folder';
import { counted, figureText } from '../page/figures';
import type { Bar, Block, Page, Series, Table } from '../page/model';
import { pageFile } from '../page/shell';
import { tableOf } from '../page/table-of';
import { terminalReport } from '../terminal';
import type { Comparison } from './comparison';

const MOST_BARS = 12;
const MOST_LINES = 6;

export const COMPARE_FILES: readonly OutputFile<Comparison & { readonly timezone: string }>[] = [
  csvFile(
    'ranking.csv',
    'rank,id,algo,runs,shortfallBps,deviationBps,bestBps,worstBps,arrivalSlippageBps,vwapSlippageBps,fillRate,lowestFillRate,netPnl',
    ({ ranking }) => ranking,
  ),
  csvFile(
    'runs.csv',
    'id,startTime,endTime,state,filledQuantity,fillRate,averagePrice,shortfallBps,arrivalSlippageBps,vwapSlippageBps,participation,fees,netPnl',
    ({ runs }) => runs.map((order) => ({ ...order, ...order.tca })),
  ),
  pageFile('compare.html', comparisonPage),
];

export function comparisonText(comparison: Comparison): string {
  const head = [`Comparison of ${comparison.scenario}`, headline(comparison)];
  return terminalReport([head, rankingTable(comparison), refusedTable(comparison.refused), comparison.notes]);
}

function headline({ ranking, starts, stepSeconds }: Comparison): string {
  const apart = starts > 1 ? `, ${figureText(stepSeconds, 'exact')} s of trading time apart` : '';
  return `${counted(ranking.length, 'order')}, each alone at ${counted(starts, 'start time')}${apart}`;
}

function rankingTable({ ranking }: Comparison): Table {
  return tableOf('Mean costs in basis points; positive is against us', ranking, [
    { title: 'Rank', cell: (it) => it.rank },
    { title: 'Order', cell: (it) => it.id },
    { title: 'Algo', cell: (it) => it.algo },
    { title: 'Runs', figure: 'exact', cell: (it) => it.runs },
    { title: 'Shortfall', figure: 'bps', cell: (it) => it.shortfallBps },
    { title: 'Std dev', figure: 'amount', cell: (it) => it.deviationBps },
    { title: 'Best', figure: 'bps', cell: (it) => it.bestBps },
    { title: 'Worst', figure: 'bps', cell: (it) => it.worstBps },
    { title: 'vs VWAP', figure: 'bps', cell: (it) => it.vwapSlippageBps },
    { title: 'Filled', figure: 'percent', cell: (it) => it.fillRate },
    { title: 'Least filled', figure: 'percent', cell: (it) => it.lowestFillRate },
  ]);
}

function comparisonPage(comparison: Comparison & { readonly timezone: string }): Page {
  const { scenario, timezone, ranking, runs, notes, refused } = comparison;
  const ranked = ranking.filter(({ rank }) => rank !== null);
  const bars = ranked.slice(0, MOST_BARS).map(({ id, shortfallBps, bestBps, worstBps }): Bar => {
    return { name: id, value: Number(shortfallBps), spread: [Number(bestBps), Number(worstBps)] };
  });
  const runsOf = groupBy(runs, ({ id }) => id);
  const series = ranked.slice(0, MOST_LINES).map(({ id }): Series => {
    const points = runsOf.get(id)!.filter(({ tca }) => tca.shortfallBps !== null);
    const draw = comparison.starts > 1 ? 'line' : 'dots';
    return {
      name: id,
      draw,
      points: pointsOf(points.map((it) => [fromIso(it.startTime), Number(it.tca.shortfallBps)])),
    };
  });
  const charts: Block[] = [
    { type: 'barChart', title: 'Mean shortfall with best and worst run, bps', figure: 'bps', costs: true, bars },
    { type: 'timeChart', title: 'Shortfall by start time, bps', figure: 'bps', series },
  ];
  const everyRun = tableOf('Every run', runs, [
    { title: 'Order', cell: (order) => order.id },
    { title: 'Start', cell: (order) => order.startTime },
    { title: 'State', tones: STATE_TONES, cell: (order) => order.state },
    { title: 'Filled', figure: 'percent', cell: ({ tca }) => tca.fillRate },
    { title: 'Avg price', figure: 'price', cell: (order) => order.averagePrice },
    ...SLIPPAGE_COLUMNS,
    { title: 'Fees', figure: 'amount', cell: (order) => order.fees },
  ]);
  const blocks: Block[] = [
    { type: 'notes', items: notes },
    rankingTable(comparison),
    { type: 'row', blocks: charts },
    everyRun,
    refusedTable(refused),
  ];
  return { title: `Comparison of ${scenario}`, subtitle: headline(comparison), timezone, blocks };
}
