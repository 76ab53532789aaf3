import { existsSync, readFileSync } from 'node:fs';
import { setTimeout as delay } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { gunzipSync } from 'node:zlib';
import { Dice } from '../simulation/dice';
import type { LocalExchange, Snapshot, StreamMessage, TextLevel } from './local-exchange';

export type Levels = [price: number, quantity: number][];

export interface ExchangeStream {
  snapshot: Snapshot;
  messages: StreamMessage[];
  /** The best ten levels after each depth update. */
  books: { bids: Levels; asks: Levels }[];
  trades: { price: number; quantity: number; side: string }[];
}

/** A book around 2000 whose levels come and go. The expected books are read off a ladder, not built from updates. */
export function syntheticStream(seed = 1, updates = 600): ExchangeStream {
  const dice = new Dice(seed);
  const ladder = Array.from({ length: 80 }, () => dice.int(10_000, 90_000));
  const level = (rung: number): TextLevel => [((199_960 + rung) / 100).toFixed(2), (ladder[rung]! / 1e4).toFixed(4)];
  const rungs = [...ladder.keys()];
  const [bids, asks] = [rungs.slice(0, 40).reverse(), rungs.slice(40)];
  const best = (side: number[]) => side.filter((rung) => ladder[rung]! > 0).slice(0, 10);
  const numbers = (side: number[]) => best(side).map((rung) => level(rung).map(Number)) as Levels;
  const snapshot = { lastUpdateId: 100, bids: bids.map(level), asks: asks.map(level) };
  const stream: ExchangeStream = { snapshot, messages: [], books: [], trades: [] };
  for (let index = 0; index < updates; index++) {
    const [bid, ask] = [dice.pick(bids), dice.pick(asks)];
    for (const rung of [bid, ask]) ladder[rung] = dice.chance(0.3) ? 0 : dice.int(10_000, 90_000);
    stream.messages.push({
      e: 'depthUpdate',
      U: 101 + 2 * index,
      u: 102 + 2 * index,
      b: [level(bid)],
      a: [level(ask)],
    });
    stream.books.push({ bids: numbers(bids), asks: numbers(asks) });
    const isSell = dice.chance(0.5);
    const [p] = level(best(isSell ? bids : asks)[0]!);
    const q = (dice.int(1, 5_000) / 1e4).toFixed(4);
    stream.messages.push({ e: 'trade', t: index + 1, p, q, m: isSell });
    stream.trades.push({ price: Number(p), quantity: Number(q), side: isSell ? 'sell' : 'buy' });
  }
  return stream;
}

const RECORDED = fileURLToPath(new URL('../../../shared/data/binance-eth/', import.meta.url));
const linesOf = (name: string) =>
  String(gunzipSync(readFileSync(RECORDED + name)))
    .trim()
    .split('\n');
const rowsOf = (name: string) =>
  linesOf(name)
    .slice(1)
    .map((line) => line.trim().split(','));

/** Six minutes of Binance's own messages, with the books and trades that another program made of them. */
function recordedStream(): ExchangeStream {
  const all = linesOf('spot_stream.log.gz').map((line) => JSON.parse(line.slice(line.indexOf(' '))));
  const snapshot: Snapshot = all.find((each) => 'lastUpdateId' in each);
  const levels = (row: string[], first: number): Levels =>
    Array.from({ length: 10 }, (_, level) => [Number(row[first + 4 * level]), Number(row[first + 4 * level + 1])]);
  return {
    snapshot,
    messages: all
      .map(({ data }) => data)
      .filter((data) => data?.e === 'trade' || (data?.e === 'depthUpdate' && data.u > snapshot.lastUpdateId)),
    books: rowsOf('spot_books.csv.gz').map((row) => ({ bids: levels(row, 6), asks: levels(row, 4) })),
    trades: rowsOf('spot_trades.csv.gz').map((row) => ({ price: +row[6]!, quantity: +row[7]!, side: row[5]! })),
  };
}

export const STREAMS = [
  { name: 'a synthetic stream', isThere: true, load: () => syntheticStream(1, 3_000) },
  { name: "Binance's recorded stream", isThere: existsSync(RECORDED), load: recordedStream },
];

/** Plays a depth update every 20 ms in the background, until it is stopped or the stream ends. */
export function play(exchange: LocalExchange, { messages }: ExchangeStream) {
  let isStopped = false;
  let loseNext = false;
  const done = (async () => {
    for (const message of messages) {
      if (isStopped) return;
      if (message.e === 'depthUpdate' && loseNext) {
        exchange.withhold(message);
        loseNext = false;
      } else exchange.send(message);
      if (message.e === 'depthUpdate') await delay(20);
    }
  })();
  return {
    loseOneUpdate: () => void (loseNext = true),
    stop() {
      isStopped = true;
      return done;
    },
  };
}
