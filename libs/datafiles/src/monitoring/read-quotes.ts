import { InputError, type Micros } from '@tranche/contracts';
import type { ExchangeQuote, QuoteBoard, SymbolBook } from '@tranche/monitoring';
import { BrokenCell } from '../broken-row';
import type { DataFile } from '../data-file';
import { levelColumns } from '../relation';
import { scanRows, type Batch, type Labels, type RowReader } from '../scan-rows';
import { addSkipped, type Skipped } from '../skipped';
import { LEVEL_FIELDS } from '../source';
import { amountOf, assertHasSymbols, placeOf, zoneOf } from './wanted-rows';

interface Quoter {
  readonly book: SymbolBook;
  readonly quote: ExchangeQuote;
}

export interface QuoteSink {
  readonly board: QuoteBoard;
  /** Later quotes are left out. */
  readonly until?: Micros | undefined;
  readonly afterQuote?: ((book: SymbolBook) => void) | undefined;
}

class QuoteReader implements RowReader<Quoter> {
  readonly columns: readonly string[];
  readonly skipped: Skipped = {};

  constructor(
    private readonly file: DataFile,
    readonly sink: QuoteSink,
  ) {
    this.columns = LEVEL_FIELDS.map((field) => {
      const [best = 'NULL::DOUBLE'] = levelColumns(file, field);
      return `${best}${file.hasLists ? '[1]' : ''}${field.endsWith('Price') ? ` / ${file.priceScale}` : ''}`;
    });
  }

  groupOf(labels: Labels): Quoter | string {
    const place = placeOf(this.file, labels);
    if (typeof place === 'string') return place;
    const book = this.sink.board.bookOf(place.symbol);
    return { book, quote: book.quoteOf(place.exchange) };
  }

  take({ times, groups, vectors }: Batch<Quoter>): void {
    const { board, until = Infinity, afterQuote } = this.sink;
    const [bids, bidSizes, asks, askSizes] = LEVEL_FIELDS.map((_, column) => vectors.numbers(column));
    for (let row = 0; row < times.length; row++) {
      const group = groups[row];
      const time = times[row]!;
      if (!group || time > until) continue;
      if (!board.isInHours(time)) {
        addSkipped(this.skipped, 'quotes outside regular hours');
        continue;
      }
      const { book, quote } = group;
      if (time < book.quotedAt)
        throw new BrokenCell('time', 'is before a quote of an earlier file; join files that overlap into one').at(row);
      quote.time = time;
      quote.bid = amountOf(bids![row]!, 'bidPrice', row);
      quote.bidSize = amountOf(bidSizes![row]!, 'bidQty', row);
      quote.ask = amountOf(asks![row]!, 'askPrice', row);
      quote.askSize = amountOf(askSizes![row]!, 'askQty', row);
      board.quoted(book, quote);
      afterQuote?.(book);
    }
  }
}

/** Plays a file in time order. `start` is called for each attempt, and has to undo what the one before did. */
export async function readQuotes(file: DataFile, timezone: string, start: () => QuoteSink): Promise<Skipped> {
  if (file.layout.kind !== 'quote' && file.layout.kind !== 'book')
    throw new InputError(`${file.table.path} holds ${file.layout.name}; this needs quotes or books`);
  assertHasSymbols(file);
  const options = { timezone: zoneOf(file, timezone), ordered: true };
  const { reader, skipped } = await scanRows<Quoter, QuoteReader>(file, options, () => new QuoteReader(file, start()));
  return { ...skipped, ...reader.skipped };
}
