import { setTimeout as delay } from 'node:timers/promises';
import type { Tape } from '@tranche/contracts';
import type { CcxtExchange } from './ccxt';
import { TRADE_CACHE_SIZE } from './exchange';
import type { MarketEncoder } from './market-encoder';

const FIRST_RETRY_MS = 250;
const LONGEST_RETRY_MS = 30_000;
const NO_BOOK = { bids: [], asks: [] };

export interface SubscriptionListener {
  onTape(tape: Tape): void;
  onLost(error: unknown): void;
  onBack(): void;
}

/** One instrument's books and trades. Whenever either stream breaks, it gives an empty book at once. */
export class Subscription {
  /** When the exchange last sent it anything, in monotonic milliseconds. */
  heardAt = -Infinity;
  /** Undefined while it has a book. */
  lostAt: number | undefined = performance.now();
  private hasBegun = false;
  private areTradesBroken = false;

  constructor(
    private readonly symbol: string,
    private readonly encoder: MarketEncoder,
    private readonly listener: SubscriptionListener,
  ) {}

  /** Watches until the signal says that the connection has been given up. */
  watch(connection: CcxtExchange, signal: AbortSignal): void {
    void this.keep(signal, () => this.readBooks(connection, signal));
    void this.keep(signal, () => this.readTrades(connection, signal));
  }

  lose(error: unknown): void {
    if (this.lostAt !== undefined && this.hasBegun) return;
    this.hasBegun = true;
    this.lostAt ??= performance.now();
    this.listener.onTape(this.encoder.book(NO_BOOK));
    this.listener.onLost(error);
  }

  /** After a failure, watching again makes ccxt subscribe again and fetch a new snapshot. */
  private async keep(signal: AbortSignal, read: () => Promise<void>): Promise<void> {
    for (let retryMs = FIRST_RETRY_MS; !signal.aborted; retryMs = Math.min(2 * retryMs, LONGEST_RETRY_MS)) {
      const startedAt = performance.now();
      await read().catch((error: unknown) => signal.aborted || this.lose(error));
      if (performance.now() - startedAt > LONGEST_RETRY_MS) retryMs = FIRST_RETRY_MS;
      await delay(retryMs, undefined, { signal }).catch(() => undefined);
    }
  }

  private async readBooks(connection: CcxtExchange, signal: AbortSignal): Promise<void> {
    for (;;) {
      // No limit is passed: ccxt would cut its own copy to it, and lose the levels that move up later.
      const book = await connection.watchOrderBook(this.symbol);
      if (signal.aborted) return;
      this.heardAt = performance.now();
      if (this.areTradesBroken) continue;
      this.listener.onTape(this.encoder.book(book));
      if (this.lostAt !== undefined) this.listener.onBack();
      this.hasBegun = true;
      this.lostAt = undefined;
    }
  }

  private async readTrades(connection: CcxtExchange, signal: AbortSignal): Promise<void> {
    const subscribedAtMs = Date.now();
    this.areTradesBroken = false;
    try {
      for (;;) {
        const trades = await connection.watchTrades(this.symbol);
        if (signal.aborted) return;
        this.heardAt = performance.now();
        if (trades.length >= TRADE_CACHE_SIZE) this.lose(new Error('trades came faster than they could be read'));
        const tape = this.encoder.trades(trades, subscribedAtMs);
        if (tape.length > 0) this.listener.onTape(tape);
      }
    } catch (error) {
      if (!signal.aborted) this.areTradesBroken = true;
      throw error;
    }
  }
}
