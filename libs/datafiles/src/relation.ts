import { isGzip } from './csv-text';
import type { DataFile } from './data-file';
import { sqlPath, sqlText } from './database';
import { EMPTY_CELLS, groupedPattern } from './number-style';
import { LEVEL_FIELDS, NUMBER_FIELDS, type Field } from './source';
import { parquetScan } from './table';

/** `quick` lets DuckDB parse numbers and fails at any oddity. `careful` reads text, and marks what it cannot use. */
export type Care = 'quick' | 'careful';

/** Values of `skip` besides a layout's reasons: a row that holds no record, and one with the wrong number of cells. */
export const NO_RECORD = '-';
export const RAGGED = '!';

// Small pieces let threads parse ahead of an ordered reader without stalling.
const CSV_BUFFER_BYTES = 2 ** 21;

const UNREADABLE = "'infinity'::DOUBLE";
const BUYS = "'BUY', 'B', 'BID', '1', '+1', 'BUYER', 'BOT'";
const SELLS = "'SELL', 'S', 'ASK', 'A', '-1', '2', 'OFFER', 'SELLER', 'SLD'";
const NO_SIDE = "'', 'N', 'F', '0', 'UNKNOWN', 'NONE', 'NA', 'N/A', 'NULL', '-'";
const EMPTY = EMPTY_CELLS.map(sqlText).join();

export const trimmed = (cell: string): string => `trim(replace(${cell}::VARCHAR, chr(0), ''))`;

function scanOf({ table, columns, hasLists, decimal }: DataFile, care: Care): string {
  const { path, csv, width } = table;
  // One more column than the header has shows a row that is too long.
  const names = Array.from({ length: csv && care === 'careful' ? width + 1 : width }, (_, column) => `c${column}`);
  if (!csv) return `${parquetScan(path)} AS file(${names.join()})`;
  const numbers = new Set(
    [...NUMBER_FIELDS, ...(hasLists ? [] : LEVEL_FIELDS)].flatMap((field) => columns[field] ?? []),
  );
  const types = names.map(
    (name, column) => `${name}: '${care === 'quick' && numbers.has(column) ? 'DOUBLE' : 'VARCHAR'}'`,
  );
  const manner =
    care === 'quick'
      ? `decimal_separator = '${decimal}'`
      : 'null_padding = true, strict_mode = false, parallel = false, nullstr = chr(1)';
  return `read_csv(${sqlPath(path)}, auto_detect = false, header = false, hive_partitioning = false,
    buffer_size = ${CSV_BUFFER_BYTES}, skip = ${csv.skipLines}, delim = ${sqlText(csv.delimiter)}, quote = '"', escape = '"',
    compression = '${isGzip(path) ? 'gzip' : 'none'}', columns = {${types.join()}}, ${manner})`;
}

function numberFromText(text: string, decimal: DataFile['decimal']): string {
  const { whole, separator } = groupedPattern(decimal);
  const cell = trimmed(text);
  const plain = (digits: string): string =>
    `try_cast(${decimal === ',' ? `translate(${digits}, ',.', '.x')` : digits} AS DOUBLE)`;
  return `coalesce(${plain(text)}, CASE WHEN coalesce(${cell}, '') IN (${EMPTY}) THEN NULL
    WHEN regexp_full_match(${cell}, ${sqlText(whole)}) THEN ${plain(`regexp_replace(${cell}, ${sqlText(separator)}, '', 'g')`)}
    ELSE coalesce(${plain(cell)}, ${UNREADABLE}) END)`;
}

function numberOf({ table, decimal }: DataFile, column: number, care: Care): string {
  const type = table.types?.[column] ?? (care === 'quick' ? 'DOUBLE' : 'VARCHAR');
  if (type === 'VARCHAR') return numberFromText(`c${column}`, decimal);
  // Through text, a 32-bit 10.02 stays 10.02.
  return `c${column}${type === 'FLOAT' ? '::VARCHAR' : ''}::DOUBLE`;
}

function listOf({ table }: DataFile, column: number): string {
  const type = table.types?.[column] ?? 'VARCHAR';
  if (type !== 'VARCHAR') return `c${column}${type.startsWith('FLOAT') ? '::VARCHAR[]' : ''}::DOUBLE[]`;
  return `list_transform(string_split(trim(c${column}, '[] '), ','), lambda item: ${numberFromText('item', '.')})`;
}

function sideOf({ layout, columns }: DataFile): string {
  if (columns.side)
    return `CASE WHEN sideWord IN (${BUYS}) THEN 1 WHEN sideWord IN (${SELLS}) THEN -1
      WHEN coalesce(sideWord, '') IN (${NO_SIDE}) THEN 0 END`;
  if (columns.buyerIsMaker) return 'CASE try_cast(buyerIsMaker AS BOOLEAN) WHEN true THEN -1 WHEN false THEN 1 END';
  return layout.sideFromOrders ? 'coalesce(sign(buyOrder - sellOrder), 0)' : '0';
}

/** Comments, a header repeated where files were joined, and the trailer of a Daily TAQ file, unless the row has a time. */
function looksLikeNote({ table, columns }: DataFile, care: Care): string {
  if (!table.csv || care === 'quick') return 'false';
  const [time = 0] = columns.time ?? [];
  return `(c0 = 'END' OR starts_with(c0, '#') OR ends_with(c${time}, ${sqlText(table.names[time] ?? '#')}))`;
}

/** Empty rows, and those with the wrong number of cells. */
function oddRowCases({ table, columns }: DataFile, care: Care): string {
  const [time = 0] = columns.time ?? [];
  const used = [...new Set(Object.values(columns).flat())].map((column) => `c${column}`);
  if (!table.csv || care === 'quick')
    return `WHEN c${time} IS NULL AND ${used.map((cell) => `${cell} IS NULL`).join(' AND ')} THEN '${NO_RECORD}'`;
  return `WHEN coalesce(${trimmed(`c${time}`)}, '') = '' AND ${trimmed(`concat(c0, ${used.join()})`)} = '' THEN '${NO_RECORD}'
    WHEN c${table.width - 1} IS NULL OR trim(c${table.width}) <> '' THEN '${RAGGED}'`;
}

/** The relation's columns for one side's prices or quantities: one list, or one for each level. */
export function levelColumns({ columns, hasLists }: DataFile, field: Field): string[] {
  return (columns[field] ?? []).map((_, level) => (hasLists ? field : `${field}${level + 1}`));
}

/**
 * A file as an SQL relation with the same columns whatever its layout, in file order and with no row removed.
 * `time` is in microseconds; it and `side` are NULL where unreadable, and a number is then infinite. `skip` is the
 * reason to leave a row out. Prices are as written: divide by `priceScale`. DuckDB reads only the columns selected.
 * `rawVenue`, `rawSymbol` and `rawExchange` save the cost of trimming every row.
 */
export function relationOf(file: DataFile, care: Care): string {
  const { layout, columns } = file;
  const raw = (field: Field): string => `${columns[field] ? `c${columns[field][0]}` : 'NULL'}::VARCHAR`;
  const text = (field: Field): string => trimmed(raw(field));
  const symbol = columns.symbolSuffix
    ? `concat_ws('.', ${text('symbol')}, nullif(${text('symbolSuffix')}, ''))`
    : text('symbol');
  const fields = [
    `${file.time.sql} AS stamp`,
    `${symbol} AS symbol`,
    `${columns.symbolSuffix ? symbol : raw('symbol')} AS rawSymbol, ${raw('venue')} AS rawVenue, ${raw('exchange')} AS rawExchange`,
    `upper(${text('side')}) AS sideWord`,
    `${looksLikeNote(file, care)} AS looksLikeNote`,
    `CASE ${oddRowCases(file, care)} END AS oddity`,
    ...(['venue', 'exchange'] as const).map((field) => `${text(field)} AS ${field}`),
    ...(['condition', 'recordType', 'buyerIsMaker', 'isSnapshot'] as const).map(
      (field) => `upper(${text(field)}) AS ${field}`,
    ),
    ...NUMBER_FIELDS.map((field) => {
      const [column] = columns[field] ?? [];
      return `${column === undefined ? 'NULL::DOUBLE' : numberOf(file, column, care)} AS ${field}`;
    }),
    ...LEVEL_FIELDS.flatMap((field) => {
      const names = levelColumns(file, field);
      return (columns[field] ?? []).map(
        (column, level) => `${file.hasLists ? listOf(file, column) : numberOf(file, column, care)} AS ${names[level]}`,
      );
    }),
  ];
  const reasons = Object.entries(layout.leaveOut ?? {}).map(
    ([reason, when]) => `CASE WHEN ${when} THEN ${sqlText(reason)} END`,
  );
  const note = `CASE WHEN looksLikeNote AND stamp IS NULL THEN '${NO_RECORD}' END`;
  return `(SELECT * EXCLUDE (stamp, sideWord, looksLikeNote, oddity),
      (stamp${columns.millisecond ? ' + millisecond * 1000' : ''})::DOUBLE AS time,
      (${sideOf(file)})::DOUBLE AS side,
      coalesce(${[note, 'oddity', ...reasons].join()}) AS skip
    FROM (SELECT ${fields.join()} FROM ${scanOf(file, care)}))`;
}
