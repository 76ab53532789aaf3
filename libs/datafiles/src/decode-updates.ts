import { BookField, type Micros } from '@tranche/contracts';
import { BrokenCell } from './broken-row';
import { BuiltBooks } from './built-books';
import { required } from './decode-trades';
import { NumberColumn, type Decoder, type DecoderContext, type Origin } from './decoder';
import { addSkipped } from './skipped';
import { MAX_DEPTH } from './source';
import type { Vectors } from './vectors';

const DEFAULT_DEPTH = 50;

/** A side of a book with its best level last, where most changes fall and little has to move. */
class Ladder {
  private readonly prices: number[] = [];
  private readonly quantities: number[] = [];

  constructor(private readonly sign: number) {}

  set(price: number, quantity: number): void {
    const { prices, quantities } = this;
    let low = 0;
    for (let high = prices.length; low < high;) {
      const middle = (low + high) >> 1;
      if (this.sign * (prices[middle]! - price) < 0) low = middle + 1;
      else high = middle;
    }
    if (prices[low] !== price) {
      if (quantity === 0) return;
      prices.splice(low, 0, price);
      quantities.splice(low, 0, quantity);
    } else if (quantity > 0) quantities[low] = quantity;
    else {
      prices.splice(low, 1);
      quantities.splice(low, 1);
    }
  }

  write(cells: Float64Array, start: number, depth: number): number {
    const last = this.prices.length - 1;
    const count = Math.min(depth, last + 1);
    for (let level = 0; level < count; level++) {
      cells[start + 2 * level] = this.prices[last - level]!;
      cells[start + 2 * level + 1] = this.quantities[last - level]!;
    }
    return count;
  }
}

interface Book {
  bids: Ladder;
  asks: Ladder;
  /** The time of the snapshot being read; NaN once an update has followed it, and undefined before the first. */
  snapshotAt?: Micros;
}

const emptyBook = (): Book => ({ bids: new Ladder(1), asks: new Ladder(-1) });

/** Builds books from a snapshot and the changes of single levels that follow it. */
export class UpdateDecoder implements Decoder {
  private readonly columns: readonly [NumberColumn, NumberColumn, NumberColumn, NumberColumn];
  private readonly built: BuiltBooks<Book>;

  constructor(private readonly context: DecoderContext) {
    const { books } = context;
    const depth = Math.min(context.depth ?? DEFAULT_DEPTH, MAX_DEPTH);
    const column = (expression: string): NumberColumn => new NumberColumn(context, expression);
    this.columns = [
      column('price'),
      column('quantity'),
      column('side'),
      column('try_cast(isSnapshot AS BOOLEAN)::DOUBLE'),
    ];
    this.built = new BuiltBooks(emptyBook, (book, instrument, time) => {
      if (book.snapshotAt === undefined) return;
      const cells = books.spool.reserve(BookField.levels + 4 * depth);
      const start = books.spool.used + BookField.levels;
      const bids = book.bids.write(cells, start, depth);
      books.book(time, instrument, bids, book.asks.write(cells, start + 2 * bids, depth));
    });
  }

  load(vectors: Vectors): void {
    for (const column of this.columns) column.load(vectors);
  }

  decode(row: number, time: Micros, { instrument, prices, quantities }: Origin): void {
    const price = required(prices.scale(this.columns[0].at(row), 'price'), 'price');
    const quantity = required(quantities.scale(this.columns[1].at(row), 'quantity'), 'quantity');
    const side = this.columns[2].at(row);
    const isSnapshot = this.columns[3].at(row);
    if (!side) throw new BrokenCell('side', 'is not a side; write bid or ask');
    if (Number.isNaN(isSnapshot)) throw new BrokenCell('isSnapshot', 'is neither true nor false; correct it');
    const book = this.built.edit(instrument, time);
    if (!isSnapshot && book.snapshotAt === undefined)
      return addSkipped(this.context.skipped, 'updates before the first snapshot');
    if (isSnapshot && book.snapshotAt !== time) Object.assign(book, emptyBook());
    book.snapshotAt = isSnapshot ? time : NaN;
    if (price > 0) (side > 0 ? book.bids : book.asks).set(price, quantity);
  }

  finish(): void {
    this.built.flush();
  }
}
