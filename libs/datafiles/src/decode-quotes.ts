import { BookField, HOUR, type Micros } from '@tranche/contracts';
import { BuiltBooks } from './built-books';
import { SideReader } from './decode-books';
import type { Decoder, DecoderContext, Origin } from './decoder';
import type { Vectors } from './vectors';

const OVERNIGHT: Micros = 4 * HOUR;
const ROUND_LOT = 100;
/** The consolidated tapes quoted sizes in round lots until this day, and in shares since. */
const SIZES_IN_SHARES_FROM: Micros = Date.UTC(2025, 10, 3) * 1000;

/** An exchange's standing quote. A size of 0 is an empty side. */
interface Quote {
  readonly exchange: string;
  bid: number;
  bidSize: number;
  ask: number;
  askSize: number;
}

interface Market {
  quotes: Quote[];
  quotedAt: Micros;
}

/** Joins the quotes of several exchanges into the best bid and ask, each with the size of all that quote it. */
export class QuoteDecoder implements Decoder {
  private readonly bids: SideReader;
  private readonly asks: SideReader;
  private readonly level = new Float64Array(2);
  private readonly built = new BuiltBooks<Market>(
    () => ({ quotes: [], quotedAt: 0 }),
    (market, instrument, time) => this.publish(market, instrument, time),
  );

  constructor(private readonly context: DecoderContext) {
    this.bids = new SideReader({ ...context, depth: 1 }, 'bid');
    this.asks = new SideReader({ ...context, depth: 1 }, 'ask');
  }

  load(vectors: Vectors): void {
    this.bids.load(vectors);
    this.asks.load(vectors);
  }

  decode(row: number, time: Micros, origin: Origin): void {
    const { level } = this;
    const market = this.built.edit(origin.instrument, time);
    if (time - market.quotedAt >= OVERNIGHT) market.quotes = [];
    market.quotedAt = time;
    let quote = market.quotes.find(({ exchange }) => exchange === origin.exchange);
    if (!quote) market.quotes.push((quote = { exchange: origin.exchange, bid: 0, bidSize: 0, ask: 0, askSize: 0 }));
    const unit = time < SIZES_IN_SHARES_FROM ? ROUND_LOT : 1;
    quote.bidSize = this.bids.write(row, origin, level, 0) && level[1]! * unit;
    quote.bid = level[0]!;
    quote.askSize = this.asks.write(row, origin, level, 0) && level[1]! * unit;
    quote.ask = level[0]!;
    // An older quote that the new one crosses is stale, and would offer a backtest money for nothing.
    for (const other of market.quotes) {
      if (other === quote) continue;
      if (quote.bidSize > 0 && other.ask < quote.bid) other.askSize = 0;
      if (quote.askSize > 0 && other.bid > quote.ask) other.bidSize = 0;
    }
  }

  finish(): void {
    this.built.flush();
  }

  private publish({ quotes }: Market, instrument: number, time: Micros): void {
    let bid = 0;
    let ask = Infinity;
    for (const quote of quotes) {
      if (quote.bidSize > 0) bid = Math.max(bid, quote.bid);
      if (quote.askSize > 0) ask = Math.min(ask, quote.ask);
    }
    let bidSize = 0;
    let askSize = 0;
    for (const quote of quotes) {
      if (quote.bid === bid) bidSize += quote.bidSize;
      if (quote.ask === ask) askSize += quote.askSize;
    }
    const { books } = this.context;
    const cells = books.spool.reserve(BookField.levels + 4);
    const bids = Math.sign(bidSize);
    const at = books.spool.used + BookField.levels;
    cells[at] = bid;
    cells[at + 1] = bidSize;
    cells[at + 2 * bids] = ask;
    cells[at + 2 * bids + 1] = askSize;
    books.book(time, instrument, bids, Math.sign(askSize));
  }
}
