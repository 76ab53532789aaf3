import { Decimal, HOUR, toIso, type DecimalText, type Micros } from '@tranche/contracts';
import { Statistics, type Moments } from './statistics';
import { Tracker, type TrackerState } from './tracker';

const OVERNIGHT: Micros = 4 * HOUR;

/** One exchange's quote. A side counts only with a price and a size above 0. */
export interface ExchangeQuote {
  readonly exchange: string;
  time: Micros;
  bid: number;
  bidSize: number;
  ask: number;
  askSize: number;
}

export interface StoredBook {
  readonly symbol: string;
  readonly quotes: readonly Readonly<ExchangeQuote>[];
  readonly states: readonly [bid: TrackerState, ask: TrackerState];
  readonly prices: Moments;
  readonly sizes: Moments;
}

/** A side without a quote, and a figure that there are too few trades for, are null. */
export interface BestPrices {
  readonly symbol: string;
  readonly time: string | null;
  readonly bid: DecimalText | null;
  readonly bidSize: DecimalText | null;
  readonly bidExchange: string | null;
  readonly ask: DecimalText | null;
  readonly askSize: DecimalText | null;
  readonly askExchange: string | null;
  readonly crossed: boolean;
}

export interface Nbbo extends BestPrices {
  readonly tradeCount: number;
  readonly meanPrice: number | null;
  readonly stdDevPrice: number | null;
  readonly meanSize: number | null;
  readonly stdDevSize: number | null;
}

export const decimalText = (value: number): DecimalText => new Decimal(value).toFixed();

/** One symbol across its exchanges. Prices are only ever compared, which doubles do exactly up to 15 digits. */
export class SymbolBook {
  quotedAt: Micros;
  bestBid: ExchangeQuote | undefined;
  bestAsk: ExchangeQuote | undefined;
  readonly bidTracker: Tracker;
  readonly askTracker: Tracker;
  readonly prices: Statistics;
  readonly sizes: Statistics;
  private readonly quotes: ExchangeQuote[];

  constructor(
    readonly symbol: string,
    stored?: StoredBook,
  ) {
    this.quotes = stored?.quotes.map((quote) => ({ ...quote })) ?? [];
    this.quotedAt = Math.max(0, ...this.quotes.map(({ time }) => time));
    this.bidTracker = new Tracker('bid', stored?.states[0]);
    this.askTracker = new Tracker('ask', stored?.states[1]);
    this.prices = new Statistics(stored?.prices);
    this.sizes = new Statistics(stored?.sizes);
    this.findBestBid();
    this.findBestAsk();
  }

  /** The exchange's standing quote, which is empty at first. */
  quoteOf(exchange: string): ExchangeQuote {
    for (const quote of this.quotes) if (quote.exchange === exchange) return quote;
    const quote = { exchange, time: 0, bid: 0, bidSize: 0, ask: 0, askSize: 0 };
    this.quotes.push(quote);
    return quote;
  }

  /** Call after one of the quotes has been written over. */
  update(latest: ExchangeQuote, maxAge: Micros): void {
    const { time } = latest;
    const oldest = time - this.quotedAt >= OVERNIGHT ? time : time - maxAge;
    if (time > this.quotedAt) this.quotedAt = time;
    if (oldest > 0) for (const quote of this.quotes) if (quote.time < oldest) quote.bidSize = quote.askSize = 0;
    // A side stands while its best quote does, unless the latest is as good. The best one is as good as itself.
    const { bestBid, bestAsk } = this;
    if (!bestBid || bestBid.bidSize === 0 || latest.bid >= bestBid.bid) this.findBestBid();
    if (!bestAsk || bestAsk.askSize === 0 || latest.ask <= bestAsk.ask) this.findBestAsk();
  }

  get best(): BestPrices {
    const { symbol, quotedAt, bestBid: bid, bestAsk: ask } = this;
    return {
      symbol,
      time: quotedAt > 0 ? toIso(quotedAt) : null,
      bid: bid ? decimalText(bid.bid) : null,
      bidSize: bid ? decimalText(bid.bidSize) : null,
      bidExchange: bid?.exchange ?? null,
      ask: ask ? decimalText(ask.ask) : null,
      askSize: ask ? decimalText(ask.askSize) : null,
      askExchange: ask?.exchange ?? null,
      crossed: bid !== undefined && ask !== undefined && bid.bid > ask.ask,
    };
  }

  get nbbo(): Nbbo {
    const { prices, sizes } = this;
    const [meanPrice, stdDevPrice, meanSize, stdDevSize] = [prices.mean, prices.deviation, sizes.mean, sizes.deviation];
    return { ...this.best, tradeCount: prices.count, meanPrice, stdDevPrice, meanSize, stdDevSize };
  }

  get stored(): StoredBook {
    return {
      symbol: this.symbol,
      quotes: this.quotes.map((quote) => ({ ...quote })),
      states: [this.bidTracker.state, this.askTracker.state],
      prices: this.prices.moments,
      sizes: this.sizes.moments,
    };
  }

  /** At the same price the larger size wins, and then the earlier quote. */
  private findBestBid(): void {
    let best: ExchangeQuote | undefined;
    for (const it of this.quotes) {
      if (!(it.bid > 0 && it.bidSize > 0)) continue;
      if (!best || (it.bid - best.bid || it.bidSize - best.bidSize || best.time - it.time) > 0) best = it;
    }
    this.bestBid = best;
  }

  private findBestAsk(): void {
    let best: ExchangeQuote | undefined;
    for (const it of this.quotes) {
      if (!(it.ask > 0 && it.askSize > 0)) continue;
      if (!best || (best.ask - it.ask || it.askSize - best.askSize || best.time - it.time) > 0) best = it;
    }
    this.bestAsk = best;
  }
}
