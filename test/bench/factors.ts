import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { join } from 'node:path';
import { EventField, EventKind, factorSettingsSchema, MINUTE, SECOND, type Tape } from '@tranche/contracts';
import {
  sqlText,
  syntheticMarket,
  withConnection,
  writeSyntheticFiles,
  type SyntheticMarket,
} from '@tranche/datafiles';
import { factorsOf, Pipeline } from '@tranche/factors';
import { tranche } from '../support/processes';
import { median, medianSecondsOf, secondsOf, type Benchmark, type Measurement, type Workload } from './measurement';
import { deephavenBeside, type Stream } from './peers/deephaven';

const SYMBOL_COUNTS = [100, 200, 500, 1_000, 5_000];
const BIG_TRADE_QUANTITY = 100;
const SNAPSHOTS_A_MINUTE = 20;
const TRADES_FOR_EACH_SNAPSHOT = 5;
const settings = factorSettingsSchema.parse({ bigTradeQuantity: BIG_TRADE_QUANTITY });

function marketOf(seed: number, symbolCount: number, minutes: number): SyntheticMarket {
  const symbols = Array.from({ length: symbolCount }, (_, index) => `S${index}`);
  return syntheticMarket({
    seed,
    symbols,
    snapshots: minutes * SNAPSHOTS_A_MINUTE,
    interval: 3 * SECOND,
    tradeChance: 1,
  });
}

/** One minute of events, with each round of trades repeated. It is played again and again, a minute later each time. */
function minuteOf(market: SyntheticMarket, kinds: readonly number[]): { tape: Tape; rows: number } {
  const events: Tape[] = [];
  for (const tape of market.tapes()) {
    for (let at = 0; at < tape.length; at += tape[at]!) events.push(tape.subarray(at, at + tape[at]!));
  }
  const kindOf = (event: Tape) => event[EventField.kind]!;
  const wanted = events.filter((event) => kinds.includes(kindOf(event)));
  const trades = wanted.filter((event) => kindOf(event) === EventKind.trade);
  const all = wanted.concat(...Array.from({ length: TRADES_FOR_EACH_SNAPSHOT - 1 }, () => trades));
  all.sort((a, b) => a[EventField.time]! - b[EventField.time]!);
  const tape = new Float64Array(all.reduce((cells, event) => cells + event.length, 0));
  all.reduce((at, event) => (tape.set(event, at), at + event.length), 0);
  return { tape, rows: all.length };
}

function play(market: SyntheticMarket, { tape, rows }: ReturnType<typeof minuteOf>, minutes: number) {
  const { instruments } = market;
  let bars = 0;
  const pipeline = new Pipeline({
    instruments,
    settings,
    factors: factorsOf(settings, []),
    onBar: () => bars++,
    onFailure() {},
  });
  const [minuteMs, closeMs, heap] = [[] as number[], [] as number[], [] as number[]];
  for (let minute = 1; minute <= minutes; minute++) {
    const start = performance.now();
    pipeline.takeTape(tape);
    const lastRowAt = performance.now();
    // The worst case: every symbol's window is still open, and all close at once.
    pipeline.passTime(pipeline.deadline);
    closeMs.push(performance.now() - lastRowAt);
    minuteMs.push(performance.now() - start);
    if (bars !== minute * instruments.length) throw new Error(`${bars} bars after ${minute} minutes`);
    for (let at = 0; at < tape.length; at += tape[at]!) tape[at + EventField.time]! += MINUTE;
    if (minute === Math.ceil(minutes / 4) || minute === minutes) heap.push(liveHeap());
  }
  return { perSecond: (1_000 * rows) / median(minuteMs), closeMs: median(closeMs), growth: heap[1]! - heap[0]! };
}

function liveHeap(): number {
  setFlagsFromString('--expose-gc');
  runInNewContext('gc')();
  return process.memoryUsage().heapUsed / 2 ** 20;
}

async function streaming({ seed, scale, directory }: Workload): Promise<Measurement[]> {
  const streams: Stream[] = [];
  const ours = SYMBOL_COUNTS.flatMap((count) => {
    const market = marketOf(seed, count, 1);
    const size = `${count} × ${12 * scale} min`;
    const measure = (name: string, kinds: number[]) => {
      const minute = minuteOf(market, kinds);
      const played = play(market, minute, 12 * scale);
      const rate = { name, size, value: played.perSecond, unit: 'rows/s' };
      streams.push({ ours: rate, instruments: market.instruments, tape: minute.tape });
      return { ...played, rate };
    };
    const mixed = measure('trades and ten-level snapshots, 5 to 1', [EventKind.trade, EventKind.book]);
    const trades = measure('trades', [EventKind.trade]);
    return [
      mixed.rate,
      trades.rate,
      { name: "from a minute's closing to its last bar", size, value: mixed.closeMs, unit: 'ms' },
      { name: 'heap growth over the last three quarters of the run', size, value: mixed.growth, unit: 'MiB' },
    ];
  });
  return [...ours, ...(await deephavenBeside(streams, settings, directory))];
}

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
      FROM (SELECT *, (bidPrice1 + askPrice1) / 2 mid FROM ${sqlText(books)}) GROUP BY ends, venue, symbol
    ), flows AS (
      SELECT ${key}, sum(quantity) volume, sum(value) amount, count(*) numTrades, ${flow('buy')}, ${flow('sell')},
        arg_max(value, time) * (1 / sellLeast - 1 / buyLeast) tradeBias
      FROM (SELECT *, price * quantity AS value FROM ${sqlText(trades)}) GROUP BY ends, venue, symbol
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
  return withConnection('UTC', async (connection) => {
    const copy = () => secondsOf(() => connection.run(`COPY (${factorsSql(books, trades)}) TO ${sqlText(theirs)}`));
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
];
