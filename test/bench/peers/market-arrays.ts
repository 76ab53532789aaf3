import { appendFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { BookField, EventField, EventKind, TradeField, type Instrument, type Tape } from '@tranche/contracts';

/**
 * Writes events as two tables of doubles, which NumPy reads at once. Rows begin with the time and the instrument.
 * A book goes on with each level's price and quantity, a trade with its price, quantity and side.
 */
export async function writeArrays(tapes: Iterable<Tape>, grid: Instrument, directory: string) {
  const paths = { books: join(directory, 'books.f64'), trades: join(directory, 'trades.f64') };
  const units = [10 ** grid.priceDecimals, 10 ** grid.quantityDecimals];
  await Promise.all(Object.values(paths).map((path) => writeFile(path, '')));
  for (const tape of tapes) {
    const [books, trades] = [[] as number[], [] as number[]];
    for (let at = 0; at < tape.length; at += tape[at]!) {
      const isBook = tape[at + EventField.kind] === EventKind.book;
      const [row, from, to] = isBook
        ? [books, BookField.levels, tape[at]!]
        : [trades, TradeField.price, TradeField.side];
      row.push(tape[at + EventField.time]!, tape[at + EventField.instrument]!);
      for (let cell = from; cell < to; cell++) row.push(tape[at + cell]! / units[(cell - from) % 2]!);
      if (!isBook) row.push(tape[at + TradeField.side]!);
    }
    await appendFile(paths.books, new Float64Array(books));
    await appendFile(paths.trades, new Float64Array(trades));
  }
  return paths;
}
