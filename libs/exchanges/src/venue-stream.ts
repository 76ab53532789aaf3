import { setMaxListeners } from 'node:events';
import type { CcxtExchange } from './ccxt';
import type { Exchange } from './exchange';
import type { Subscription } from './subscription';

const CHECKS_PER_SILENCE = 10;

/** Keeps a venue's subscriptions on a connection, and replaces one that has failed without saying so. */
export class VenueStream {
  private connection!: CcxtExchange;
  private givenUp!: AbortController;
  private connectedAt = 0;
  private readonly silenceMs: number;
  private readonly watchdog: NodeJS.Timeout;

  constructor(
    private readonly exchange: Exchange,
    private readonly subscriptions: readonly Subscription[],
  ) {
    this.silenceMs = 1_000 * exchange.source.silenceSeconds;
    this.watchdog = setInterval(() => this.check(), this.silenceMs / CHECKS_PER_SILENCE);
    this.connect();
  }

  stop(): void {
    clearInterval(this.watchdog);
    this.disconnect();
  }

  private connect(): void {
    this.connection = this.exchange.connect();
    this.givenUp = new AbortController();
    setMaxListeners(0, this.givenUp.signal);
    this.connectedAt = performance.now();
    for (const subscription of this.subscriptions) subscription.watch(this.connection, this.givenUp.signal);
  }

  private disconnect(): void {
    this.givenUp.abort();
    // A dead socket takes half a minute to close, and nothing depends on it.
    this.connection.close().catch(() => undefined);
  }

  private check(): void {
    const { subscriptions, connectedAt } = this;
    const longAgo = performance.now() - this.silenceMs;
    const isSilent = connectedAt < longAgo && subscriptions.every(({ heardAt }) => heardAt < longAgo);
    // Once for each loss, so that a market which has closed does not keep breaking the others.
    const isStuck = subscriptions.some(({ lostAt = Infinity }) => lostAt > connectedAt && lostAt < longAgo);
    if (!isSilent && !isStuck) return;
    const what = isSilent ? 'nothing came from the exchange' : 'a book of this venue did not come back';
    const error = new Error(`${what} for ${this.exchange.source.silenceSeconds} s`);
    for (const subscription of subscriptions) subscription.lose(error);
    this.disconnect();
    this.connect();
  }
}
