import { createInterface } from 'node:readline';
import { InputError, messageOf } from '@tranche/contracts';
import { openBytes, parseRows, type CsvRow } from './csv-text';
import type { Table } from './table';

const PIECE_BYTES = 2 ** 19;
/** DuckDB refuses a longer row. */
const MAX_ROW_CHARACTERS = 2 ** 21;

type CsvFile = Pick<Table, 'path' | 'csv'>;

interface RowText {
  /** The line that the row starts on, counted from 1. */
  readonly line: number;
  readonly text: string;
}

const unreadable = (path: string, error: unknown): InputError =>
  new InputError(`${path} cannot be read: ${messageOf(error)}`);

/** Tells, line by line, whether a quoted cell runs on. A quote inside a cell, as in `5" disk`, opens none. */
function quoteReader(delimiter: string): (text: string, startsInQuotes: boolean) => 'closed' | 'open' | 'broken' {
  // As DuckDB has it, every further quote of a cell that begins with one opens or closes.
  const inside = `[^"]*(?:"[^"${delimiter}]*"[^"]*)*`;
  const quotedCells = new RegExp(`(?:^\ufeff?|[${delimiter}]) *"${inside}("|$)`, 'g');
  const closesCell = new RegExp(`^[^"]*(?:""[^"]*)*(?:$|" *(?:[${delimiter}]|$))`);
  return (text, startsInQuotes) => {
    if (!text.includes('"')) return startsInQuotes ? 'open' : 'closed';
    if (startsInQuotes && !closesCell.test(text)) return 'broken';
    const last = [...(startsInQuotes ? `"${text}` : text).matchAll(quotedCells)].at(-1);
    return last?.[1] === '' ? 'open' : 'closed';
  };
}

/** Visits the rows below the header as DuckDB counts them, and gives the first that is wanted. */
async function firstRow({ path, csv }: CsvFile, isWanted: () => boolean): Promise<RowText | undefined> {
  const { delimiter, skipLines } = csv!;
  const quotesAfter = quoteReader(delimiter);
  const input = openBytes(path, PIECE_BYTES);
  let line = 0;
  let open: RowText | undefined;
  try {
    for await (const text of createInterface({ input, crlfDelay: Infinity })) {
      if (++line <= skipLines || (text === '' && !open)) continue;
      const row = open ? { line: open.line, text: `${open.text}\n${text}` } : { line, text };
      const quotes = quotesAfter(text, open !== undefined);
      if (open && (quotes === 'broken' || row.text.length > MAX_ROW_CHARACTERS)) break;
      open = quotes === 'open' ? row : undefined;
      if (!open && isWanted()) return row;
    }
  } catch (error) {
    throw unreadable(path, error);
  } finally {
    input.destroy();
  }
  if (open) throw new InputError(`${path}, row ${open.line} opens a quote (") and never closes it; close or remove it`);
  return undefined;
}

/** Finds a row again by its index. */
export async function findRow(file: CsvFile, index: number): Promise<CsvRow> {
  let left = index;
  const { line = 0, text = '' } = (await firstRow(file, () => left-- === 0)) ?? {};
  return { line, cells: parseRows(text, file.csv!.delimiter)[0]?.cells ?? [text] };
}

async function holdsQuote(path: string): Promise<boolean> {
  try {
    for await (const bytes of openBytes(path, PIECE_BYTES)) if ((bytes as Buffer).includes('"')) return true;
    return false;
  } catch (error) {
    throw unreadable(path, error);
  }
}

/** A lenient parser takes the rows after a quote that is left open for one cell, and so loses them in silence. */
export async function assertQuotesClose(file: CsvFile): Promise<void> {
  if (file.csv && (await holdsQuote(file.path))) await firstRow(file, () => false);
}
