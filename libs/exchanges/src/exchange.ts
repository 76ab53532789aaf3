import { Agent } from 'node:http';
import { InputError, messageOf, type LiveSource } from '@tranche/contracts';
import type { Ccxt, CcxtExchange, CcxtMarket, ExchangeClass } from './ccxt';

/** ccxt keeps this many trades of a market, and drops older ones that nobody has read yet. */
export const TRADE_CACHE_SIZE = 4_096;
const MAX_REASON_LENGTH = 300;

/** `apiKey` of `binance` is in TRANCHE_BINANCE_API_KEY. A scenario cannot name another variable. */
const variableOf = (id: string, credential: string): string =>
  `TRANCHE_${id}_${credential.replace(/[A-Z]/g, '_$&')}`.toUpperCase();

/** One venue's exchange: its markets, and new connections to it. */
export class Exchange {
  readonly id: string;
  private readonly Class: ExchangeClass;
  private readonly credentials: Record<string, string> = {};
  private readonly listing: CcxtExchange;

  constructor(
    { pro }: Ccxt,
    readonly source: LiveSource,
    environment: NodeJS.ProcessEnv,
  ) {
    this.id = (source.exchange ?? source.venue).toLowerCase();
    if (!pro.exchanges.includes(this.id))
      throw new InputError(
        `ccxt streams no exchange "${this.id}"; set "exchange" to one of ${pro.exchanges.join(', ')}`,
      );
    this.Class = pro[this.id]!;
    const { has, requiredCredentials } = new this.Class({});
    if (!has['watchOrderBook'] || !has['watchTrades'])
      throw new InputError(`ccxt cannot stream both order books and trades from ${this.id}`);
    for (const name of Object.keys(requiredCredentials)) {
      const value = environment[variableOf(this.id, name)];
      if (value) this.credentials[name] = value;
    }
    this.listing = this.create();
  }

  get precisionMode(): number {
    return this.listing.precisionMode;
  }

  async loadMarkets(): Promise<void> {
    await this.listing.loadMarkets().catch((error: unknown) => {
      throw new InputError(`cannot load the markets of ${this.id}: ${this.reasonOf(error)}`);
    });
  }

  /** By ccxt's symbol, such as ETH/USDT, or by the exchange's own, such as ETHUSDT. */
  market(symbol: string): CcxtMarket {
    try {
      return this.listing.market(symbol);
    } catch {
      throw new InputError(`${this.id} lists no market ${symbol}; ccxt's symbols look like BTC/USDT and BTC/USDT:USDT`);
    }
  }

  /** An instance with no socket, book or subscription yet. */
  connect(): CcxtExchange {
    const connection = this.create();
    connection.setMarketsFromExchange(this.listing);
    return connection;
  }

  /** Fit for a log: ccxt's errors quote URLs with their signatures, and whatever the exchange answered. */
  reasonOf(error: unknown): string {
    const secrets = Object.values(this.credentials).flatMap((secret) => [secret, encodeURIComponent(secret)]);
    return secrets
      .reduce((text, secret) => text.replaceAll(secret, '…'), messageOf(error))
      .slice(0, MAX_REASON_LENGTH)
      .replace(/(\w+:\/\/)(?:[^\s/@]*@)?([^\s?]*)\S*/g, '$1$2');
  }

  private create(): CcxtExchange {
    const { options, urls } = this.source;
    // Reconnecting is paced by the caller. ccxt's own delay would dial even after the instance was closed.
    const fixed = {
      newUpdates: true,
      tradesLimit: TRADE_CACHE_SIZE,
      ws: { ...(options['ws'] ?? {}), backoff: { max: 0 } },
    };
    const exchange = new this.Class({ ...this.credentials, options: { ...options, ...fixed } });
    // Not merged, so that a test net or a local server is never mixed with the real exchange.
    if (urls !== undefined) exchange.urls.api = structuredClone(urls);
    // Without one it refuses a ws:// URL.
    exchange.httpAgent = new Agent();
    // It would print raw messages to stdout.
    exchange.log = () => undefined;
    const onConnected = exchange.onConnected.bind(exchange);
    exchange.onConnected = (socket) => {
      const send = socket.send.bind(socket);
      // ccxt leaves a subscription that meets a closing socket unhandled, which would end the process.
      socket.send = (message) => {
        const sent = send(message);
        sent.catch(() => undefined);
        return sent;
      };
      onConnected(socket);
    };
    return exchange;
  }
}
