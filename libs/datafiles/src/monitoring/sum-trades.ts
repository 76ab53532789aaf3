import { Decimal, InputError, messageOf, type Micros } from '@tranche/contracts';
import { QUARTER_HOUR, type TradeTotals } from '@tranche/monitoring';
import type { DataFile } from '../data-file';
import { sqlText, withConnection } from '../database';
import { NO_RECORD, RAGGED, relationOf, type Care } from '../relation';
import { addSkipped, EARLIEST, LATEST, type Skipped } from '../scan-rows';
import { EMPTY_TRADES, readTrades, tradeCondition } from './read-trades';
import { OTHER_INSTRUMENTS, zoneOf } from './wanted-rows';

export interface SumOptions {
  /** For a file that does not say. */
  readonly timezone: string;
  /** Only trades from the first time, and before the second. */
  readonly span?: readonly [from: Micros, to: Micros] | undefined;
}

/** One row of the query. Sums are whole numbers, in units that the decimals give. */
interface Sums {
  reason: string | null;
  symbol: string;
  /** Null in a row that sums a quarter of an hour. */
  exchange: string | null;
  quarter: number;
  priceDecimals: number;
  sizeDecimals: number;
  count: number;
  volume: bigint;
  value: bigint;
  minPrice: bigint;
  maxPrice: bigint;
  largest: bigint;
  first: Micros;
  last: Micros;
}

/**
 * A double holds 15 digits exactly, so with the right number of decimals it turns back into the integer that was
 * written. The usual numbers are tried first, since a logarithm is slow.
 */
function decimalsOf(value: string, usual: number): string {
  const fits = (decimals: number): string =>
    `WHEN ${value} < 1e${15 - decimals} AND floor(${value} * 1e${decimals} + 0.5) / 1e${decimals} = ${value} THEN ${decimals}`;
  return `CASE ${fits(usual)} ${fits(8)} ELSE least(22, greatest(0, 14 - floor(log10(${value}))))::INTEGER END`;
}

function digitsOf(value: string, decimals: string, usual: number): string {
  return `floor(${value} * CASE ${decimals} WHEN ${usual} THEN 1e${usual} WHEN 8 THEN 1e8 ELSE pow(10, ${decimals}) END + 0.5)::BIGINT`;
}

/** A broken row gets the reason `RAGGED`. The checks are those of `scanRows` and `readTrades`, which name such a row. */
function reasonOf(file: DataFile, { span }: SumOptions): string {
  const { source, columns } = file;
  const unless = (given: string | undefined, column: string): string[] =>
    given === undefined ? [] : [`WHEN ${column} <> ${sqlText(given)} THEN '${OTHER_INSTRUMENTS}'`];
  const cases = [
    'WHEN skip IS NOT NULL THEN skip',
    `WHEN name = '' ${columns.venue && !source.venue ? "OR coalesce(venue, '') = ''" : ''} THEN '${RAGGED}'`,
    ...unless(source.symbol, 'name'),
    ...unless(source.venue, 'place'),
    `WHEN NOT ${tradeCondition(file)} THEN '${NO_RECORD}'`,
    `WHEN time >= ${EARLIEST} AND time < ${LATEST} AND price >= 0 AND quantity >= 0 AND isfinite(price + quantity) THEN CASE
      WHEN price = 0 OR quantity = 0 THEN '${EMPTY_TRADES}'
      ${span ? `WHEN time < ${span[0]} OR time >= ${span[1]} THEN 'trades of other days'` : ''} END`,
  ];
  return `CASE ${cases.join('\n')} ELSE '${RAGGED}' END`;
}

function queryOf(file: DataFile, care: Care, options: SumOptions): string {
  const firstOf = (column: string, given = ''): string =>
    `CASE WHEN ${column} <> '' THEN ${column} ELSE ${sqlText(given)} END`;
  const place = firstOf(file.columns.exchange ? 'exchange' : 'venue', file.source.venue);
  const kept = (value: string): string => `CASE WHEN reason IS NULL THEN ${value} ELSE 1 END`;
  const units = 'reason, symbol, priceDecimals, sizeDecimals';
  return `WITH named AS (SELECT *, ${firstOf('symbol', file.symbol)} AS name, ${place} AS place FROM ${relationOf(file, care)}),
    judged AS (SELECT *, ${reasonOf(file, options)} AS reason FROM named),
    amounts AS (SELECT reason, name AS symbol, place AS exchange, ${kept('time')} AS time,
      ${kept(`price / ${file.priceScale}`)} AS price, ${kept('quantity')} AS size FROM judged),
    measured AS (SELECT *, ${decimalsOf('price', 4)} AS priceDecimals, ${decimalsOf('size', 0)} AS sizeDecimals FROM amounts),
    scaled AS (SELECT ${units}, exchange, time, ${digitsOf('price', 'priceDecimals', 4)} AS price,
      ${digitsOf('size', 'sizeDecimals', 0)} AS size FROM measured),
    fine AS (SELECT ${units}, exchange, ceil(time / ${QUARTER_HOUR}) AS quarter, count(*) AS count, sum(size) AS volume,
      sum(price::HUGEINT * size) AS value, min(price) AS minPrice, max(price) AS maxPrice, max(size) AS largest,
      min(time) AS first, max(time) AS last FROM scaled GROUP BY ALL)
    SELECT ${units}, exchange, quarter, sum(count)::DOUBLE AS count, sum(volume) AS volume, sum(value) AS value,
      min(minPrice) AS minPrice, max(maxPrice) AS maxPrice, max(largest) AS largest, min(first) AS first, max(last) AS last
    FROM fine GROUP BY GROUPING SETS ((${units}, exchange), (${units}, quarter))`;
}

async function sumsOf(file: DataFile, options: SumOptions): Promise<Sums[]> {
  let fault = '';
  for (const care of ['quick', 'careful'] as const) {
    const query = queryOf(file, care, options);
    try {
      const result = await withConnection(zoneOf(file, options.timezone), (it) => it.runAndReadAll(query));
      const sums = result.getRowObjects() as unknown as Sums[];
      if (!sums.some(({ reason }) => reason === RAGGED)) return sums;
    } catch (error) {
      fault = messageOf(error).split('\n')[0]!;
    }
  }
  await readTrades(file, options.timezone, () => () => undefined);
  throw new InputError(`${file.table.path} cannot be summed exactly: ${fault}`);
}

/** Adds a file's trades to the totals. DuckDB does the sums, in integers. */
export async function sumTrades(file: DataFile, totals: TradeTotals, options: SumOptions): Promise<Skipped> {
  const skipped: Skipped = {};
  for (const sums of await sumsOf(file, options)) {
    const { reason, symbol, exchange, priceDecimals, sizeDecimals } = sums;
    if (reason !== null) {
      if (exchange !== null && reason !== NO_RECORD) addSkipped(skipped, reason, sums.count);
      continue;
    }
    const unscaled = (digits: bigint, decimals: number): Decimal => new Decimal(`${digits}e-${decimals}`);
    const total = {
      volume: unscaled(sums.volume, sizeDecimals),
      value: unscaled(sums.value, priceDecimals + sizeDecimals),
      minPrice: unscaled(sums.minPrice, priceDecimals),
      maxPrice: unscaled(sums.maxPrice, priceDecimals),
      largest: unscaled(sums.largest, sizeDecimals),
      first: sums.first,
      last: sums.last,
    };
    if (exchange === null) totals.addQuarter(symbol, sums.quarter * QUARTER_HOUR, total);
    else totals.addExchange(symbol, exchange, total);
  }
  return skipped;
}
