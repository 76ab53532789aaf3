import { Decimal, InputError, messageOf, type Micros } from '@tranche/contracts';
import type { TradeTotals } from '@tranche/monitoring';
import { assertQuotesClose } from '../csv-records';
import type { DataFile } from '../data-file';
import { sqlText, withConnection } from '../database';
import { NO_RECORD, RAGGED, relationOf, trimmed, type Care } from '../relation';
import { EARLIEST, LATEST } from '../scan-rows';
import { addSkipped, type Skipped } from '../skipped';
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
  /** Null in a row that sums a slot of time. */
  exchange: string | null;
  slotEnd: Micros;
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
 * written. The usual numbers are tried first, since a logarithm is slow. It may round up to a whole number,
 * hence the margin.
 */
function decimalsOf(value: string, usual: number): string {
  const fits = (decimals: number): string =>
    `WHEN ${value} < 1e${15 - decimals} AND floor(${value} * 1e${decimals} + 0.5) / 1e${decimals} = ${value} THEN ${decimals}`;
  return `CASE ${fits(usual)} ${fits(8)} ELSE least(22, greatest(0, 14 - floor(log10(${value}) - 1e-9)))::INTEGER END`;
}

function digitsOf(value: string, decimals: string, usual: number): string {
  return `floor(${value} * CASE ${decimals} WHEN ${usual} THEN 1e${usual} WHEN 8 THEN 1e8 ELSE pow(10, ${decimals}) END + 0.5)::BIGINT`;
}

/** Why a row's figures are not summed. The checks are those of `scanRows` and `readTrades`, which name a broken row. */
function faultOf(file: DataFile, { span }: SumOptions): string {
  const isSound = `time >= ${EARLIEST} AND time < ${LATEST} AND price >= 0 AND quantity >= 0 AND isfinite(price + quantity)`;
  return `CASE WHEN NOT ${tradeCondition(file)} THEN '${NO_RECORD}'
    WHEN ${isSound} THEN CASE WHEN price = 0 OR quantity = 0 THEN '${EMPTY_TRADES}'
      ${span ? `WHEN time < ${span[0]} OR time >= ${span[1]} THEN 'trades of other days'` : ''} END
    ELSE '${RAGGED}' END`;
}

/** Why a group of rows is left out; `RAGGED` for broken ones. */
function reasonOf({ source, columns }: DataFile): string {
  const unless = (given: string | undefined, column: string): string =>
    given === undefined ? '' : `WHEN lower(${column}) <> lower(${sqlText(given)}) THEN '${OTHER_INSTRUMENTS}'`;
  return `CASE WHEN skip IS NOT NULL THEN skip
    WHEN symbol = '' ${columns.venue && !source.venue ? "OR exchange = ''" : ''} THEN '${RAGGED}'
    ${unless(source.symbol, 'symbol')} ${unless(source.venue, 'exchange')} ELSE fault END`;
}

/** Names are tidied and judged after the first grouping: for each row, that would cost as much as all the sums. */
function queryOf(file: DataFile, care: Care, options: SumOptions, slot: Micros): string {
  const name = (raw: string, given = ''): string => `coalesce(nullif(${trimmed(raw)}, ''), ${sqlText(given)})`;
  const kept = (value: string): string => `CASE WHEN fault IS NULL THEN ${value} ELSE 1 END`;
  const keys = 'skip, fault, rawSymbol, rawPlace, priceDecimals, sizeDecimals';
  const units = 'reason, symbol, priceDecimals, sizeDecimals';
  // Nested, since DuckDB takes a second to inline a WITH clause over a careful relation.
  const judged = `(SELECT *, ${faultOf(file, options)} AS fault FROM ${relationOf(file, care)})`;
  const amounts = `(SELECT skip, fault, rawSymbol, ${file.columns.exchange ? 'rawExchange' : 'rawVenue'} AS rawPlace,
    ${kept('time')} AS time, ${kept(`price / ${file.priceScale}`)} AS price, ${kept('quantity')} AS size FROM ${judged})`;
  const measured = `(SELECT *, ${decimalsOf('price', 4)} AS priceDecimals, ${decimalsOf('size', 0)} AS sizeDecimals
    FROM ${amounts})`;
  const scaled = `(SELECT ${keys}, time, ${digitsOf('price', 'priceDecimals', 4)} AS price,
    ${digitsOf('size', 'sizeDecimals', 0)} AS size FROM ${measured})`;
  const grouped = `(SELECT ${keys}, ceil(time / ${slot}) * ${slot} AS slotEnd, count(*) AS count, sum(size) AS volume,
    sum(price::HUGEINT * size) AS value, min(price) AS minPrice, max(price) AS maxPrice, max(size) AS largest,
    min(time) AS first, max(time) AS last FROM ${scaled} GROUP BY ALL)`;
  const named = `(SELECT *, ${name('rawSymbol', file.symbol)} AS symbol,
    ${name('rawPlace', file.source.venue)} AS exchange FROM ${grouped})`;
  return `SELECT ${units}, exchange, slotEnd, sum(count)::DOUBLE AS count, sum(volume) AS volume, sum(value) AS value,
      min(minPrice) AS minPrice, max(maxPrice) AS maxPrice, max(largest) AS largest, min(first) AS first, max(last) AS last
    FROM (SELECT *, ${reasonOf(file)} AS reason FROM ${named})
    GROUP BY GROUPING SETS ((${units}, exchange), (${units}, slotEnd))`;
}

async function sumsOf(file: DataFile, options: SumOptions, slot: Micros): Promise<Sums[]> {
  let fault = '';
  for (const care of ['quick', 'careful'] as const) {
    if (care === 'careful') await assertQuotesClose(file.table);
    const query = queryOf(file, care, options, slot);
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
  for (const sums of await sumsOf(file, options, totals.slot)) {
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
    if (exchange === null) totals.addSlot(symbol, sums.slotEnd, total);
    else totals.addExchange(symbol, exchange, total);
  }
  return skipped;
}
