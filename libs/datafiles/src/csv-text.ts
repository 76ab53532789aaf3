import { createReadStream } from 'node:fs';
import { pipeline, type Readable } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { parse, type Info } from 'csv-parse/sync';
import { InputError, messageOf } from '@tranche/contracts';

export const DELIMITERS = [',', ';', '\t', '|'] as const;

export interface CsvRow {
  /** The line that the row ends on, counted from 1. */
  readonly line: number;
  readonly cells: readonly string[];
}

/** Fixed-width exports pad with spaces or NUL. */
export const cleanCell = (cell: string): string => cell.replaceAll('\0', '').trim();

export const isGzip = (path: string): boolean => /\.gz$/i.test(path);

export function openBytes(path: string, highWaterMark?: number): Readable {
  const file = createReadStream(path, { highWaterMark });
  // A failure reaches whoever reads the last stream.
  return isGzip(path) ? pipeline(file, createGunzip(), () => undefined) : file;
}

/** The text of a file, or of its whole lines within about `maxBytes`. */
export async function readText(
  path: string,
  maxBytes: number,
  stream?: Readable,
): Promise<{ text: string; whole: boolean }> {
  const decoder = new TextDecoder('utf-8', { fatal: true });
  let text = '';
  let bytes = 0;
  try {
    for await (const part of (stream ?? openBytes(path)) as AsyncIterable<Buffer>) {
      text += decoder.decode(part, { stream: true });
      bytes += part.length;
      if (bytes > maxBytes)
        return { text: text.slice(0, Math.max(text.lastIndexOf('\n'), text.lastIndexOf('\r')) + 1), whole: false };
    }
    return { text: text + decoder.decode(), whole: true };
  } catch (error) {
    const problem =
      error instanceof TypeError
        ? 'is not UTF-8 text; save it as CSV in UTF-8, or unpack it if it is an archive'
        : `cannot be read: ${messageOf(error)}`;
    throw new InputError(`${path} ${problem}`);
  }
}

/** The rows that hold anything. A quote that is never closed ends them, or throws where `strict`. */
export function parseRows(text: string, delimiter: string, { limit = -1, strict = false } = {}): CsvRow[] {
  const records = parse(text, {
    delimiter,
    record_delimiter: ['\r\n', '\n', '\r'],
    info: true,
    relax_column_count: true,
    relax_quotes: true,
    skip_records_with_empty_values: true,
    skip_records_with_error: !strict,
    to: limit,
  }) as unknown as { record: string[]; info: Info }[];
  return records.map(({ record, info }) => ({ line: info.lines, cells: record.map(cleanCell) }));
}
