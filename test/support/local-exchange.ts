import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { WebSocketServer, type WebSocket } from 'ws';

export const PACKAGE_FOLDER = fileURLToPath(new URL('../..', import.meta.url));
export const hasCcxt = existsSync(join(PACKAGE_FOLDER, 'infra/ccxt/node_modules/ccxt'));

export const ETH = { venue: 'binance', symbol: 'ETH/USDT' };

export type TextLevel = [price: string, quantity: string];
export interface Snapshot {
  lastUpdateId: number;
  bids: TextLevel[];
  asks: TextLevel[];
}
export type DepthUpdate = { e: 'depthUpdate'; U: number; u: number; b: TextLevel[]; a: TextLevel[] };
export type TradePrint = { e: 'trade'; t: number; p: string; q: string; m: boolean };
export type StreamMessage = DepthUpdate | TradePrint;

const STREAMS = { depthUpdate: 'ethusdt@depth@100ms', trade: 'ethusdt@trade' };
const LISTING = {
  symbol: 'ETHUSDT',
  status: 'TRADING',
  baseAsset: 'ETH',
  quoteAsset: 'USDT',
  isSpotTradingAllowed: true,
  filters: [
    { filterType: 'PRICE_FILTER', tickSize: '0.01000000' },
    { filterType: 'LOT_SIZE', minQty: '0.00010000', stepSize: '0.00010000' },
    { filterType: 'NOTIONAL', minNotional: '5.00000000' },
  ],
};

/** Speaks Binance's spot protocol for one market, on loopback. It keeps its own book, to serve snapshots from. */
export class LocalExchange {
  /** The paths of all HTTP requests. */
  readonly requests: string[] = [];
  /** While set, it answers every HTTP request with this error. */
  refusal: string | undefined;
  private readonly subscribers = new Map<WebSocket, Set<string>>();
  private readonly bids: Map<string, string>;
  private readonly asks: Map<string, string>;
  private lastUpdateId: number;
  private readonly http = createServer((request, response) => {
    const { pathname } = new URL(request.url!, 'http://localhost');
    this.requests.push(pathname);
    response.statusCode = this.refusal === undefined ? 200 : 503;
    response.end(
      this.refusal ?? JSON.stringify(pathname.endsWith('/depth') ? this.snapshot() : { symbols: [LISTING] }),
    );
  });

  static async start(snapshot: Snapshot): Promise<LocalExchange> {
    const exchange = new LocalExchange(snapshot);
    await once(exchange.http.listen(0, '127.0.0.1'), 'listening');
    return exchange;
  }

  private constructor({ bids, asks, lastUpdateId }: Snapshot) {
    this.bids = new Map(bids);
    this.asks = new Map(asks);
    this.lastUpdateId = lastUpdateId;
    new WebSocketServer({ server: this.http }).on('connection', (socket) => {
      const streams = new Set<string>();
      this.subscribers.set(socket, streams);
      socket.on('close', () => this.subscribers.delete(socket));
      socket.on('message', (text) => {
        const { id, params } = JSON.parse(String(text)) as { id: number; params: string[] };
        for (const stream of params) streams.add(stream);
        socket.send(JSON.stringify({ result: null, id }));
      });
    });
  }

  /** An entry for a scenario's `live`. These URLs replace all of ccxt's, so it knows of no other host. */
  get source() {
    const host = `127.0.0.1:${(this.http.address() as AddressInfo).port}`;
    return {
      venue: ETH.venue,
      // ccxt tells a spot socket by the word "stream".
      urls: { public: `http://${host}/api/v3`, ws: { spot: `ws://${host}/stream` } },
      options: { fetchMarkets: { types: ['spot'] }, fetchCurrencies: false, fetchMargins: false },
    };
  }

  get isSubscribed(): boolean {
    return Object.values(STREAMS).every((stream) => [...this.subscribers.values()].some((each) => each.has(stream)));
  }

  async writeScenario(folder: string, more: object = {}): Promise<string> {
    const path = join(folder, 'live.json');
    await writeFile(path, JSON.stringify({ instruments: [ETH], live: [this.source], ...more }));
    return path;
  }

  /** Sends a message as if it had just happened. */
  send(message: StreamMessage, time = Date.now()): void {
    this.withhold(message);
    const text = JSON.stringify({ ...message, s: LISTING.symbol, E: time, ...(message.e === 'trade' && { T: time }) });
    for (const [socket, streams] of this.subscribers) if (streams.has(STREAMS[message.e])) socket.send(text);
  }

  /** The market moves, and nobody is told. */
  withhold(message: StreamMessage): void {
    if (message.e !== 'depthUpdate') return;
    for (const [side, levels] of [
      [this.bids, message.b],
      [this.asks, message.a],
    ] as const)
      for (const [price, quantity] of levels) {
        if (Number(quantity) > 0) side.set(price, quantity);
        else side.delete(price);
      }
    this.lastUpdateId = message.u;
  }

  snapshot(): Snapshot {
    const best = (side: Map<string, string>, sign: number) =>
      [...side].sort(([one], [other]) => sign * (Number(one) - Number(other))).slice(0, 1_000);
    return { lastUpdateId: this.lastUpdateId, bids: best(this.bids, -1), asks: best(this.asks, 1) };
  }

  dropSockets(): void {
    for (const socket of this.subscribers.keys()) socket.terminate();
    this.subscribers.clear();
  }

  /** The sockets stay open, and carry nothing more. */
  muteSockets(): void {
    for (const streams of this.subscribers.values()) streams.clear();
  }

  async stop(): Promise<void> {
    this.dropSockets();
    this.http.closeAllConnections();
    await new Promise((resolve) => this.http.close(resolve));
  }
}
