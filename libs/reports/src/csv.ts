import { stringify } from 'csv-stringify/sync';
import type { OutputFile } from './output-folder';

const FORMULA = /^\s*[=+\-@＝＋－＠]|^[\t\r]/;
const NEGATIVE_NUMBER = /^-\d+(\.\d+)?$/;

/** Puts an apostrophe before text that a spreadsheet would run as a formula. A negative number stays a number. */
export function csvCell(text: string): string {
  return FORMULA.test(text) && !NEGATIVE_NUMBER.test(text) ? `'${text}` : text;
}

/** A header, and each row's fields of those names. Text is written by `csvCell`, and quoted where it needs to be. */
export function csvTable(columns: readonly string[], rows: readonly object[]): string {
  const records = [columns, ...rows.map((row) => columns.map((column) => (row as Record<string, unknown>)[column]))];
  // Spreadsheets in many locales split at semicolons, which would start a new cell inside the text.
  return stringify(records, { cast: { string: csvCell }, quoted_match: ';' });
}

export function csvFile<Result>(
  name: string,
  header: string,
  rowsOf: (result: Result) => readonly object[],
): OutputFile<Result> {
  return { name, mark: new RegExp(header), content: (result) => csvTable(header.split(','), rowsOf(result)) };
}
