import { basename, dirname } from 'node:path';
import { InputError } from '@tranche/contracts';
import { sqlText } from './database';
import type { Match } from './match-layout';
import { dateSchema, type Source } from './source';
import { columnName, sampleOf } from './table';

export interface TimeReading {
  /** Microseconds since the epoch, or NULL, from the raw columns `c0`, `c1`, … */
  readonly sql: string;
  /** Whether the connection's time zone decides the result. */
  readonly isLocal: boolean;
}

const MICROS_IN = { s: 1e6, ms: 1e3, us: 1, ns: 1e-3 };
const MICROS_IN_DAY = 86_400e6;
const NUMERIC = /^\d+([.,]\d*)?(e\+?\d+)?$/i;
const CLOCK = /^\d{1,2}:\d\d/;
const ZONED = /:\d\d([.,]\d+)? ?(Z|UTC|GMT|[+-]\d\d(:?\d\d)?)$/i;
const YEAR_LAST = /^(\d{1,2})([-/.])(\d{1,2})\2\d{2}(\d\d)?\b/;

/** The one date in a file's name, or failing that in its folder's. */
function dateInPath(path: string): string | undefined {
  for (const name of [basename(path), basename(dirname(path))]) {
    const spelled = name.match(/(?<!\d)(19|20)\d\d([-_.]?)\d\d\2\d\d(?!\d)/g) ?? [];
    const dates = new Set(spelled.flatMap((text) => dateSchema.safeParse(text.replaceAll('_', '')).data ?? []));
    if (dates.size > 0) return dates.size === 1 ? [...dates][0] : undefined;
  }
  return undefined;
}

function dayComesFirst(path: string, samples: readonly string[], { dateOrder }: Source): boolean | undefined {
  if (dateOrder) return dateOrder === 'dmy';
  const dates = samples.map((text) => YEAR_LAST.exec(text)).filter((date) => date !== null);
  if (dates.length === 0) return undefined;
  if (dates.some((date) => Number(date[1]) > 12 || date[2] === '.')) return true;
  if (dates.some((date) => Number(date[3]) > 12)) return false;
  throw new InputError(
    `${path}: "${dates[0]?.[0]}" may have the day or the month first; set "dateOrder" to dmy or mdy`,
  );
}

/** Reads ISO times at full speed; only other spellings pay for being rewritten. */
function fromText(text: string, dayFirst: boolean | undefined): string {
  const rewrites = [
    ['^(\\d{4})[./]?(\\d\\d)[./]?(\\d\\d)([-T ]+|$)', '\\1-\\2-\\3 '],
    ['^(\\d{4})[./](\\d\\d?)[./](\\d\\d?)', '\\1-\\2-\\3'],
    ...(dayFirst === undefined
      ? []
      : [
          ['^(\\d\\d?[-/.]\\d\\d?[-/.])(\\d\\d)\\b', '\\120\\2'],
          ['^(\\d\\d?)[-/.](\\d\\d?)[-/.](\\d{4}),?', dayFirst ? '\\3-\\2-\\1' : '\\3-\\1-\\2'],
        ]),
    [' (\\d\\d)(\\d\\d)(\\d\\d)', ' \\1:\\2:\\3'],
    ['(:\\d\\d),(\\d)', '\\1.\\2'],
    [' ([+-]\\d\\d:?\\d*|Z)$', '\\1'],
  ];
  const tidy = rewrites.reduce(
    (inner, [pattern, replacement]) => `regexp_replace(${inner}, '${pattern}', '${replacement}')`,
    `upper(trim(${text}, ' ' || chr(0)))`,
  );
  const clocks = ['%H:%M:%S', '%H:%M:%S.%n', '%H:%M', '%I:%M:%S %p', '%I:%M:%S.%n %p', '%I:%M %p'];
  const days = ['%Y-%m-%d', '%d-%b-%y', '%d-%b-%Y', '%d %b %Y', '%d %B %Y', '%b %d, %Y', '%B %d, %Y'];
  const formats = days.flatMap((day) => clocks.map((clock) => `'${day} ${clock}'`));
  const spelled = `try_strptime(${tidy}, [${formats.join()}])::TIMESTAMP::TIMESTAMPTZ`;
  // The CASE keeps DuckDB from working out the repeated expression for every row in advance.
  const rewritten = `CASE WHEN ${text} <> '' THEN coalesce(try_cast(${tidy} AS TIMESTAMPTZ), ${spelled}) END`;
  // A cast would take 02/03/26 for a day in the year 2.
  return `epoch_us(${dayFirst === undefined ? `coalesce(try_cast(${text} AS TIMESTAMPTZ), ${rewritten})` : rewritten})`;
}

function fromEpoch(column: string, isText: boolean, first: string, unit: Source['timeUnit']): string {
  const cell = isText && first.includes(',') ? `replace(${column}, ',', '.')` : column;
  // A double cannot hold nanoseconds.
  if (unit ? unit === 'ns' : Number(first) >= 1e17) return `try_cast(${cell} AS BIGINT) // 1000`;
  const count = `try_cast(${cell} AS DOUBLE)`;
  const micros = unit
    ? MICROS_IN[unit]
    : `CASE WHEN ${count} >= 1e14 THEN 1 WHEN ${count} >= 1e11 THEN 1e3 ELSE 1e6 END`;
  return `round(${count} * ${micros})`;
}

/** HHMMSS and `fraction` more digits, with or without a leading zero, as HH:MM:SS.fff. */
function clockFromDigits(text: string, fraction: number): string {
  const width = 6 + fraction;
  const digits = `CASE WHEN length(${text}) <= ${width} THEN lpad(${text}, ${width}, '0') END`;
  return `${digits}[1:2] || ':' || ${digits}[3:4] || ':' || ${digits}[5:6] || '.' || ${digits}[7:] || '0'`.replaceAll(
    digits,
    `(${digits})`,
  );
}

/** Chooses how to read a file's times from the first of them. */
export function timeReadingOf({ table, layout, columns }: Match, source: Source): TimeReading {
  const [timeColumn = 0] = columns.time ?? [];
  const type = table.types?.[timeColumn] ?? 'VARCHAR';
  const column = `c${timeColumn}`;
  if (type.startsWith('TIMESTAMP'))
    return { sql: `epoch_us(${column}::TIMESTAMPTZ)`, isLocal: !/TIME ZONE|TZ/.test(type) };

  const text = `${column}::VARCHAR`;
  const samples = sampleOf(table, [timeColumn]).filter((cell) => /\d/.test(cell));
  const [first = ''] = samples;
  const fail = (problem: string): never => {
    throw new InputError(`${table.path}: ${columnName(table, timeColumn)} holds "${first}", ${problem}`);
  };
  const local = (sql: string, dates: string[]): TimeReading => ({
    sql: fromText(sql, dayComesFirst(table.path, dates, source)),
    isLocal: !ZONED.test(first),
  });
  const onDate = (clock: string): TimeReading => {
    if (columns.date) {
      // Spreadsheets and pandas add midnight to a date.
      const day = `regexp_replace(c${columns.date[0]}::VARCHAR, '[T ]00:00(:00)?$', '')`;
      return local(`${day} || ' ' || ${clock}`, sampleOf(table, columns.date));
    }
    const date =
      source.date ?? dateInPath(table.path) ?? fail('a time of day; set "date", or "timeUnit" for an epoch time');
    return local(`${sqlText(`${date} `)} || ${clock}`, []);
  };

  if (CLOCK.test(first)) return onDate(text);
  if (!NUMERIC.test(first)) return local(text, samples);
  if (table.csv && /^\d[.,]?\d{0,8}e/i.test(first)) fail('which a spreadsheet has rounded; export the times as text');
  const epoch = fromEpoch(column, type === 'VARCHAR', first, source.timeUnit);
  if (source.timeUnit) {
    const sinceMidnight = parseFloat(first) * MICROS_IN[source.timeUnit] < MICROS_IN_DAY;
    if (!sinceMidnight) return { sql: epoch, isLocal: false };
    return onDate(
      `try(TIME '00:00' + to_microseconds(CASE WHEN ${epoch} < ${MICROS_IN_DAY} THEN ${epoch} END::BIGINT))::VARCHAR`,
    );
  }
  if (/^(19|20)\d{12}(\d{3})?$/.test(first))
    return local(
      `(${text})[1:4] || '-' || (${text})[5:6] || '-' || (${text})[7:8] || ' ' || ${clockFromDigits(`(${text})[9:]`, first.length - 14)}`,
      [],
    );
  const digits = Math.max(...samples.map((cell) => cell.replace(/\D.*/, '').length));
  if (layout.nanosecondClock && (digits === 14 || digits === 15)) return onDate(clockFromDigits(text, 9));
  if (digits > 9) return { sql: epoch, isLocal: false };
  if (/\D/.test(first)) fail('which is neither a date nor an epoch time; for a count since midnight, set "timeUnit"');
  return onDate(clockFromDigits(text, digits > 6 ? 3 : 0));
}
