import { BookField, EventField, EventKind, TradeField, type Instrument, type Tape } from '@tranche/contracts';
import type { QuoteBoard } from '../quotes/quote-board';
import type { SymbolBook } from '../quotes/symbol-book';

/** Each is exact, so a scaled integer divided by one is the double nearest to its decimal. */
const POWERS_OF_TEN = Array.from({ length: 23 }, (_, exponent) => Number(`1e${exponent}`));

/** Each venue of the feed is an exchange, and the top of its book is its quote. Gives the books that took a trade. */
export function playFeed(
  board: QuoteBoard,
  instruments: readonly Instrument[],
  tape: Tape,
  known: boolean,
): Set<SymbolBook> {
  const traded = new Set<SymbolBook>();
  for (let at = 0; at < tape.length; at += tape[at]!) {
    const time = tape[at + EventField.time]!;
    if (!board.isInHours(time)) continue;
    const { symbol, venue, priceDecimals, quantityDecimals } = instruments[tape[at + EventField.instrument]!]!;
    const [priceUnit, sizeUnit] = [POWERS_OF_TEN[priceDecimals]!, POWERS_OF_TEN[quantityDecimals]!];
    const book = board.bookOf(symbol);
    if (tape[at + EventField.kind] === EventKind.trade) {
      if (known) continue;
      board.traded(book, tape[at + TradeField.price]! / priceUnit, tape[at + TradeField.quantity]! / sizeUnit);
      traded.add(book);
      continue;
    }
    const quote = book.quoteOf(venue);
    if (time < quote.time) continue;
    const bids = at + BookField.levels;
    const asks = bids + 2 * tape[at + BookField.bidCount]!;
    const hasAsk = tape[at + BookField.askCount]! > 0;
    quote.time = time;
    quote.bid = asks > bids ? tape[bids]! / priceUnit : 0;
    quote.bidSize = asks > bids ? tape[bids + 1]! / sizeUnit : 0;
    quote.ask = hasAsk ? tape[asks]! / priceUnit : 0;
    quote.askSize = hasAsk ? tape[asks + 1]! / sizeUnit : 0;
    board.quoted(book, quote, !known);
  }
  return traded;
}
