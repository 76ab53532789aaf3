import { join } from 'node:path';
import { sqlText, writeSyntheticFiles } from '@tranche/datafiles';
import { tranche } from '../support/processes';
import { inCluster } from './factors-cluster';
import { BIG_TRADE_QUANTITY, marketOf, SNAPSHOTS_A_MINUTE } from './factors-input';
import { streaming } from './factors-streaming';
import { median, medianSecondsOf, secondsOf, type Benchmark, type Measurement, type Workload } from './measurement';
import { tableIn, withDuckDb } from './peers/duckdb';

/** The same columns as ours, for files without cumulative totals and with a snapshot in every minute. */
function factorsSql(books: string, trades: string): string {
  const levels = (term: (level: number) => string) =>
    Array.from({ length: 10 }, (_, index) => term(index + 1)).join('+');
  const resting = (side: string, name: string) => `arg_max(${levels((n) => `${side}Qty${n}`)}, time) total${name}Volume,
    arg_max(${levels((n) => `${side}Qty${n}*${side}Price${n}`)}, time) entrust${name}Amount`;
  const flow = (side: string) => `coalesce(sum(value) FILTER (side = '${side}'), 0) ${side}Amount,
    coalesce(sum(value) FILTER (side = '${side}' AND quantity > ${BIG_TRADE_QUANTITY}), 0) ${side}BigAmount,
    ${side}Amount - ${side}BigAmount ${side}SmallAmount, min(value) FILTER (side = '${side}') ${side}Least`;
  const key = 'time_bucket(INTERVAL 1 MINUTE, time::TIMESTAMP) + INTERVAL 1 MINUTE AS ends, venue, symbol';
  const last = (bars: number) => `(PARTITION BY venue, symbol ORDER BY ends ROWS ${bars - 1} PRECEDING)`;
  return `WITH bars AS (
      SELECT ${key}, arg_min(mid, time) AS open, max(mid) high, min(mid) low, high minuteHigh, low minuteLow,
        arg_max(mid, time) AS close, ${resting('bid', 'Buy')}, ${resting('ask', 'Sell')}
      FROM (SELECT *, (bidPrice1 + askPrice1) / 2 mid FROM ${books}) GROUP BY ends, venue, symbol
    ), flows AS (
      SELECT ${key}, sum(quantity) volume, sum(value) amount, count(*) numTrades, ${flow('buy')}, ${flow('sell')},
        arg_max(value, time) * (1 / sellLeast - 1 / buyLeast) tradeBias
      FROM (SELECT *, price * quantity AS value FROM ${trades}) GROUP BY ends, venue, symbol
    ), joined AS (
      SELECT *, entrustBuyAmount / totalBuyVolume buyAvgPrice, entrustSellAmount / totalSellVolume sellAvgPrice,
        (totalBuyVolume - totalSellVolume) / (totalBuyVolume + totalSellVolume) bookImbalance,
        amount / volume / ((buyAvgPrice + sellAvgPrice) / 2) - 1 vwapDeviation, buyBigAmount - sellBigAmount net
      FROM bars LEFT JOIN flows USING (ends, venue, symbol)
    ), changed AS (
      SELECT *, close / lag(close) OVER ${last(2)} - 1 return1m, bookImbalance - lag(bookImbalance) OVER ${last(2)} shift
      FROM joined
    )
    SELECT * EXCLUDE (net, shift, buyLeast, sellLeast), corr(net, shift) OVER ${last(10)} bigFlowResponse,
      sum(net) OVER ${last(5)} / sum(buyAmount + sellAmount) OVER ${last(5)} bigOrderTrend
    FROM changed ORDER BY ends, venue, symbol`;
}

async function fromFiles({ seed, scale, directory }: Workload): Promise<Measurement[]> {
  const { books, trades } = await writeSyntheticFiles(marketOf(seed, 100, 50 * scale), directory, 'csv');
  const [ours, theirs] = [join(directory, 'ours.csv'), join(directory, 'theirs.csv')];
  const flags = ['--snapshots', books, '--trades', trades, '--big-trade-quantity', String(BIG_TRADE_QUANTITY)];
  const seconds = await medianSecondsOf(() => tranche(['factors', ...flags, '--out', ours]));
  return withDuckDb(async (connection) => {
    const sql = factorsSql(await tableIn(connection, books), await tableIn(connection, trades));
    const copy = () => secondsOf(() => connection.run(`COPY (${sql}) TO ${sqlText(theirs)}`));
    const peerSeconds = median([await copy(), await copy(), await copy()]);
    const digest = async (path: string) => {
      const sums = 'count(*), round(sum(close), 2), round(sum(buyBigAmount)), round(sum(bookImbalance), 5)';
      return String((await connection.runAndReadAll(`SELECT ${sums} FROM ${sqlText(path)}`)).getRows());
    };
    if ((await digest(ours)) !== (await digest(theirs))) throw new Error('DuckDB computed other factors');
    const size = 2 * 100 * 50 * scale * SNAPSHOTS_A_MINUTE;
    const note = `${(seconds / peerSeconds).toFixed(1)}× the time of the query`;
    return [
      { name: 'tranche factors on CSV, whole process', size, value: seconds, unit: 's', note },
      { name: 'DuckDB SQL on the same files, query only', size, value: peerSeconds, unit: 's' },
    ];
  });
}

export const benchFactors: Benchmark = async (workload) => [
  ...(await streaming(workload)),
  ...(await fromFiles(workload)),
  ...(await inCluster(workload)),
];
