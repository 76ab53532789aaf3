import { createWriteStream } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { createGzip } from 'node:zlib';
import { BookField, EventField, EventKind, toIso, TradeField, type Instrument, type Tape } from '@tranche/contracts';
import { sqlPath, sqlText, withConnection } from './database';
import { LEVEL_FIELDS } from './source';
import { SYNTHETIC_DEPTH, type SyntheticMarket } from './synthetic';

export type DataFormat = 'csv' | 'csv.gz' | 'parquet';

interface FileKind {
  readonly kind: number;
  readonly numbers: readonly string[];
  readonly texts: readonly string[];
  cells(tape: Tape, at: number, priceUnit: number, quantityUnit: number): string;
}

const FILES: Readonly<Record<'books' | 'trades', FileKind>> = {
  books: {
    kind: EventKind.book,
    numbers: Array.from({ length: SYNTHETIC_DEPTH }, (_, level) =>
      LEVEL_FIELDS.map((field) => `${field}${level + 1}`),
    ).flat(),
    texts: [],
    cells(tape, at, priceUnit, quantityUnit) {
      let text = '';
      for (let level = 0; level < SYNTHETIC_DEPTH; level++) {
        const bid = at + BookField.levels + 2 * level;
        const ask = bid + 2 * SYNTHETIC_DEPTH;
        text += `,${tape[bid]! / priceUnit},${tape[bid + 1]! / quantityUnit},${tape[ask]! / priceUnit},${tape[ask + 1]! / quantityUnit}`;
      }
      return text;
    },
  },
  trades: {
    kind: EventKind.trade,
    numbers: ['price', 'quantity'],
    texts: ['side'],
    cells: (tape, at, priceUnit, quantityUnit) =>
      `,${tape[at + TradeField.price]! / priceUnit},${tape[at + TradeField.quantity]! / quantityUnit},` +
      (tape[at + TradeField.side]! > 0 ? 'buy' : 'sell'),
  },
};

function* csvOf(market: SyntheticMarket, file: FileKind): Generator<string> {
  const names = market.instruments.map(({ venue, symbol }) => `,${venue},${symbol}`);
  yield `${['time', 'venue', 'symbol', ...file.numbers, ...file.texts].join()}\n`;
  for (const tape of market.tapes()) {
    let text = '';
    for (let at = 0; at < tape.length; at += tape[at + EventField.size]!) {
      if (tape[at + EventField.kind] !== file.kind) continue;
      const index = tape[at + EventField.instrument]!;
      const { priceDecimals, quantityDecimals }: Instrument = market.instruments[index]!;
      text += `${toIso(tape[at + EventField.time]!)}${names[index]}${file.cells(tape, at, 10 ** priceDecimals, 10 ** quantityDecimals)}\n`;
    }
    yield text;
  }
}

async function writeParquet(path: string, csv: Iterable<string>, file: FileKind): Promise<void> {
  const draft = `${path}.draft`;
  const types = [
    "time: 'TIMESTAMPTZ', venue: 'VARCHAR', symbol: 'VARCHAR'",
    ...file.numbers.map((name) => `${name}: 'DOUBLE'`),
    ...file.texts.map((name) => `${name}: 'VARCHAR'`),
  ];
  try {
    await pipeline(csv, createWriteStream(draft));
    const rows = `read_csv(${sqlPath(draft)}, auto_detect = false, header = true, hive_partitioning = false, columns = {${types.join()}})`;
    await withConnection('UTC', (connection) =>
      connection.run(`COPY (FROM ${rows}) TO ${sqlText(path)} (FORMAT parquet)`),
    );
  } finally {
    await rm(draft, { force: true });
  }
}

/** Writes `books` and `trades` in our layout into a folder that exists. Names must need no quoting in CSV. */
export async function writeSyntheticFiles(
  market: SyntheticMarket,
  directory: string,
  format: DataFormat,
): Promise<Record<'books' | 'trades', string>> {
  const paths = { books: join(directory, `books.${format}`), trades: join(directory, `trades.${format}`) };
  for (const name of ['books', 'trades'] as const) {
    const csv = csvOf(market, FILES[name]);
    if (format === 'parquet') await writeParquet(paths[name], csv, FILES[name]);
    else if (format === 'csv.gz') await pipeline(csv, createGzip(), createWriteStream(paths[name]));
    else await pipeline(csv, createWriteStream(paths[name]));
  }
  return paths;
}
