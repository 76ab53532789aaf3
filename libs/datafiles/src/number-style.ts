import { InputError } from '@tranche/contracts';

export type DecimalMark = '.' | ',';

/** Spellings of an empty cell. */
export const EMPTY_CELLS = ['', 'NA', 'N/A', '#N/A', 'null', 'NULL', 'None', '\\N'];

const GROUP_MARKS = { '.': "[,' \u00a0\u202f’]", ',': "[.' \u00a0\u202f’]" };

/** A number with its thousands grouped. The same source serves JavaScript and SQL. */
export function groupedPattern(mark: DecimalMark): { whole: string; separator: string } {
  const separator = GROUP_MARKS[mark];
  return { whole: `[+-]?[1-9]\\d{0,2}(${separator}\\d{3})+([${mark}]\\d*)?`, separator };
}

function numberReader(mark: DecimalMark): (cell: string) => number {
  const { whole, separator } = groupedPattern(mark);
  const [grouped, separators] = [new RegExp(`^${whole}$`), new RegExp(separator, 'g')];
  const plain = new RegExp(`^[+-]?(\\d+[${mark}]?\\d*|[${mark}]\\d+)(e[+-]?\\d+)?$`, 'i');
  return (cell) => {
    const digits = grouped.test(cell) ? cell.replace(separators, '') : cell;
    return plain.test(digits) ? Number(digits.replace(',', '.')) : NaN;
  };
}

const NUMBER_READERS = { '.': numberReader('.'), ',': numberReader(',') };

/** The number in a cell, or NaN. */
export const readNumber = (cell: string, mark: DecimalMark): number => NUMBER_READERS[mark](cell);

/**
 * The decimal mark that some cells prove. `1,234` alone proves none, and is refused. So is `1.234` between semicolons,
 * which spreadsheets write where the comma is decimal.
 */
export function findDecimalMark(path: string, cells: readonly string[], delimiter: string | undefined): DecimalMark {
  const marks = delimiter === ';' ? /[,.]/ : /,/;
  const marked = cells.filter((cell) => marks.test(cell) && !/,.*,.*,/.test(cell));
  if (marked.length === 0) return '.';
  const proofs = (mark: DecimalMark, other: DecimalMark): number =>
    cells.filter((cell) => !isNaN(readNumber(cell, mark)) && isNaN(readNumber(cell, other))).length;
  const lead = proofs(',', '.') - proofs('.', ',');
  const doubtful = marked.find((cell) => !isNaN(readNumber(cell, ',')));
  if (lead === 0 && doubtful)
    throw new InputError(
      `${path}: the ${doubtful.includes(',') ? 'comma' : 'point'} in "${doubtful}" may mark decimals or thousands; set "decimal" to "," or "."`,
    );
  return lead > 0 ? ',' : '.';
}
