import { instrumentName, type Instrument, type Micros, type Tape } from '@tranche/contracts';
import { BrokenCell, Scaler } from '@tranche/datafiles';
import { TapeWriter, type Level } from '@tranche/market';
import type { Log } from '@tranche/runtime';
import type { CcxtBook, CcxtLevel, CcxtTrade } from './ccxt';
import { TRADE_CACHE_SIZE } from './exchange';

/** Some exchanges start a subscription with their latest trades. This much is allowed for a difference of clocks. */
const HISTORY_MARGIN_MS = 2_000;

/** Turns what ccxt gives for one instrument into tape events, exactly or not at all. */
export class MarketEncoder {
  /** Trades, and sides of books from some level on, that were left out since they could not be held exactly. */
  inexact = 0;
  private readonly writer = new TapeWriter();
  private readonly prices: Scaler;
  private readonly quantities: Scaler;
  private seenTrades = new Set<string>();
  private earlierTrades = new Set<string>();

  constructor(
    private readonly instrument: Instrument,
    private readonly index: number,
    private readonly depth: number,
    private readonly now: () => Micros,
    private readonly log: Log,
  ) {
    this.prices = new Scaler(instrument, 'priceDecimals');
    this.quantities = new Scaler(instrument, 'quantityDecimals');
  }

  book({ bids, asks }: CcxtBook): Tape {
    return this.writer
      .book({ time: this.now(), instrument: this.index, bids: this.side(bids), asks: this.side(asks) })
      .take();
  }

  /** Leaves out repeats, which ccxt hands on, and trades from before the subscription. */
  trades(trades: readonly CcxtTrade[], subscribedAtMs: number): Tape {
    for (const trade of trades) {
      if ((trade.timestamp ?? Infinity) < subscribedAtMs - HISTORY_MARGIN_MS || this.isRepeat(trade)) continue;
      const [price = 0, quantity = 0] = this.scale([trade.price ?? NaN, trade.amount ?? NaN]) ?? [];
      const side = trade.side === 'buy' ? 1 : trade.side === 'sell' ? -1 : 0;
      if (price > 0 && quantity > 0)
        this.writer.trade({ time: this.now(), instrument: this.index, price, quantity, side });
    }
    return this.writer.take();
  }

  /** A side ends at a level that cannot be held, since a book with a hole in it would mislead. */
  private side(levels: readonly CcxtLevel[]): Level[] {
    const side: Level[] = [];
    for (let index = 0; index < Math.min(this.depth, levels.length); index++) {
      const level = this.scale(levels[index]!);
      if (level === undefined) break;
      side.push(level);
    }
    return side;
  }

  private scale([price, amount]: CcxtLevel): Level | undefined {
    try {
      const level = [this.prices.scale(price, 'price'), this.quantities.scale(amount, 'quantity')] as const;
      return Number.isNaN(level[0] + level[1]) ? this.leaveOut(`a price or a quantity is missing`) : level;
    } catch (error) {
      if (!(error instanceof BrokenCell)) throw error;
      return this.leaveOut(`the ${error.field} ${error.field === 'price' ? price : amount} ${error.problem}`);
    }
  }

  /** Reports the 1st, the 10th, the 100th and so on. */
  private leaveOut(reason: string): undefined {
    const count = ++this.inexact;
    if (Number.isInteger(Math.log10(count)))
      this.log.warn(
        { instrument: instrumentName(this.instrument), count, reason },
        'left out a value that cannot be held exactly',
      );
  }

  private isRepeat({ id, timestamp, price, amount }: CcxtTrade): boolean {
    if (id === undefined) return false;
    // Some exchanges give every print of one order the same id.
    const key = `${id} ${timestamp} ${price} ${amount}`;
    if (this.seenTrades.has(key) || this.earlierTrades.has(key)) return true;
    if (this.seenTrades.size === TRADE_CACHE_SIZE) [this.earlierTrades, this.seenTrades] = [this.seenTrades, new Set()];
    this.seenTrades.add(key);
    return false;
  }
}
