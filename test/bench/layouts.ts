import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { openMarketData, sqlText, syntheticMarket, withConnection, writeSyntheticFiles } from '@tranche/datafiles';
import { medianSecondsOf, type Benchmark, type Measurement } from './measurement';
import { scanSeconds } from './peers/duckdb';

const SNAPSHOTS = 100_000;

const levels = (columns: (level: number) => string): string =>
  Array.from({ length: 10 }, (_, index) => columns(index + 1)).join();
const renamed = (names: (level: number) => string[]): string =>
  levels((level) =>
    ['bidPrice', 'bidQty', 'askPrice', 'askQty'].map((ours, at) => `${ours}${level} AS "${names(level)[at]}"`).join(),
  );
const list = (field: string): string => `[${levels((level) => `${field}${level}`)}]`;
const lists = `${list('bidPrice')} bidPrice, ${list('bidQty')} bidQty, ${list('askPrice')} offerPrice, ${list('askQty')} offerQty`;

const TARDIS = 'venue AS exchange, symbol, epoch_us(time) AS local_timestamp';
const CHINA = "strftime(time, '%Y-%m-%d') AS TradeDate, symbol AS SecurityID";
const CLOCK = "strftime(time, '%H:%M:%S.%g')";

/** Each layout as a query over our own files. It has only the columns that are read, so a scan of all is a fair peer. */
const CASES: readonly [name: string, formats: string, select: string][] = [
  ['our books', 'csv csv.gz parquet', 'FROM books'],
  ['our trades', 'csv parquet', 'FROM trades'],
  ['our books, unsorted', 'csv', 'FROM books ORDER BY hash(time)'],
  [
    'Tardis snapshots',
    'csv',
    `SELECT ${TARDIS}, ${renamed((n) => ['bids', 'asks'].flatMap((side) => [`${side}[${n - 1}].price`, `${side}[${n - 1}].amount`]))} FROM books`,
  ],
  [
    'Tardis quotes',
    'csv',
    `SELECT ${TARDIS}, bidPrice1 bid_price, bidQty1 bid_amount, askPrice1 ask_price, askQty1 ask_amount FROM books`,
  ],
  ['Tardis trades', 'csv', `SELECT ${TARDIS}, side, price, quantity AS amount FROM trades`],
  [
    'Tardis incremental',
    'csv',
    `SELECT ${TARDIS}, time = (SELECT min(time) FROM books) AS is_snapshot, unnest(['bid', 'ask', 'bid', 'ask']) AS side,
       unnest([bidPrice1, askPrice1, askPrice1, bidPrice1]) AS price, unnest([bidQty1, askQty1, 0, 0]) AS amount FROM books ORDER BY time`,
  ],
  [
    'China snapshots',
    'csv',
    `SELECT ${CHINA}, ${CLOCK} UpdateTime, ${renamed((n) => [`BidPrice${n}`, `BidVolume${n}`, `AskPrice${n}`, `AskVolume${n}`])} FROM books`,
  ],
  [
    'Shanghai trades',
    'csv',
    `SELECT ${CHINA}, ${CLOCK} TradTime, price TradPrice, quantity TradVolume, upper(side[1]) TradeBSFlag FROM trades`,
  ],
  [
    'Shenzhen ticks',
    'csv',
    `SELECT ${CHINA}, ${CLOCK} TransactTime, price LastPx, quantity LastQty, 70 ExecType, 4 BidApplSeqNum, 7 OfferApplSeqNum FROM trades`,
  ],
  ['DolphinDB arrays', 'csv parquet', `SELECT time, symbol, ${lists} FROM books`],
  [
    'TAQ quotes',
    'csv',
    "SELECT time DT, 'NPZK'[1 + (hash(time) % 4)::INT] EX, symbol, bidPrice1 BID, bidQty1 BIDSIZ, askPrice1 OFR, askQty1 OFRSIZ FROM books",
  ],
  ['TAQ trades', 'csv', "SELECT time DT, 'N' EX, symbol, 'F' COND, quantity AS SIZE, price, 0 CORR FROM trades"],
  [
    'Binance trades',
    'csv',
    "SELECT price, quantity qty, epoch_ms(time) AS time, side = 'sell' AS is_buyer_maker FROM trades",
  ],
  [
    'Databento mbp-10',
    'csv',
    `SELECT epoch_ns(time) ts_recv, 'A' AS action, 'B' side, bidPrice1 price, 1 AS size, symbol,
       ${renamed((n) => ['bid_px', 'bid_sz', 'ask_px', 'ask_sz'].map((name) => `${name}_0${n - 1}`))} FROM books`,
  ],
];

/** Times each layout from its file to the last tape, beside a DuckDB scan that decodes every cell. */
export const benchLayouts: Benchmark = async ({ seed, scale, directory }) => {
  const market = syntheticMarket({ seed, snapshots: SNAPSHOTS * scale, tradeChance: 1 });
  const ours = await writeSyntheticFiles(market, directory, 'parquet');
  const query = (sql: string) =>
    withConnection('UTC', async (connection) => (await connection.runAndReadAll(sql)).getRows());
  const tables = `WITH books AS (FROM ${sqlText(ours.books)}), trades AS (FROM ${sqlText(ours.trades)})`;
  const measurements: Measurement[] = [];
  for (const [name, formats, select] of CASES)
    for (const format of formats.split(' ')) {
      const path = join(directory, `layout.${format}`);
      const size = Number((await query(`COPY (${tables} ${select}) TO ${sqlText(path)}`))[0]![0]);
      const scan = await scanSeconds([path]);
      const read = await medianSecondsOf(async () => {
        const data = await openMarketData([{ path }], market.instruments);
        let events = 0;
        for await (const tape of data.tapes()) for (let at = 0; at < tape.length; at += tape[at]!) events++;
        await data.close();
        if (events < SNAPSHOTS * scale - 1) throw new Error(`${name} gave only ${events} events`);
      });
      const note = `${read.toFixed(2)} s, ${(read / scan).toFixed(1)}× a DuckDB scan of ${scan.toFixed(2)} s`;
      measurements.push({ name: `${name}, ${format}`, size, value: size / read, unit: 'rows/s', note });
      await rm(path);
    }
  return measurements;
};
