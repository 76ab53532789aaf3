import { stringify } from 'csv-stringify/sync';
import type { OutputFile } from './output-folder';

const FORMULA = /^\s*[=+\-@＝＋－＠]|^[\t\r]/;
const NEGATIVE_NUMBER = /^-\d+(\.\d+)?$/;
const ROWS_AT_ONCE = 1_000;

/** Puts an apostrophe before text that a spreadsheet would run as a formula. A negative number stays a number. */
export function csvCell(text: string): string {
  return FORMULA.test(text) && !NEGATIVE_NUMBER.test(text) ? `'${text}` : text;
}

// Spreadsheets in many locales split at semicolons, which would start a new cell inside the text.
const csvLines = (records: (readonly unknown[])[]): string =>
  stringify(records, { cast: { string: csvCell }, quoted_match: ';' });

function* csvPieces(columns: readonly string[], rows: Iterable<object>): Generator<string> {
  const records: (readonly unknown[])[] = [columns];
  for (const row of rows) {
    records.push(columns.map((column) => (row as Record<string, unknown>)[column]));
    if (records.length === ROWS_AT_ONCE) yield csvLines(records.splice(0));
  }
  yield csvLines(records);
}

/** A header, and each row's fields of those names. Text is written by `csvCell`, and quoted where it needs to be. */
export function csvTable(columns: readonly string[], rows: Iterable<object>): string {
  return [...csvPieces(columns, rows)].join('');
}

export function csvFile<Result>(
  name: string,
  header: string,
  rowsOf: (result: Result) => Iterable<object>,
): OutputFile<Result> {
  return { name, mark: new RegExp(header), content: (result) => csvPieces(header.split(','), rowsOf(result)) };
}
