import { BookField, EventField, EventKind, instrumentSchema, liveSourceSchema, TradeField } from '@tranche/contracts';
import type { Tape } from '@tranche/contracts';
import { Exchanges, loadCcxt } from '@tranche/exchanges';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { STREAMS, syntheticStream, type ExchangeStream, type Levels } from '../support/exchange-streams';
import { ETH, hasCcxt, LocalExchange, PACKAGE_FOLDER, type StreamMessage } from '../support/local-exchange';

const NO_BOOK = { bids: [], asks: [] };
const eventually = (check: () => unknown) => vi.waitFor(check, { timeout: 30_000, interval: 5 });

async function watch({ snapshot }: ExchangeStream, settings = {}) {
  const server = await LocalExchange.start(snapshot);
  onTestFinished(() => server.stop());
  const source = liveSourceSchema.parse({ ...server.source, ...settings });
  const exchanges = await Exchanges.open(loadCcxt(PACKAGE_FOLDER), [source], {});
  const instrument = instrumentSchema.parse(exchanges.describe(ETH));
  const [priceUnit, quantityUnit] = [10 ** instrument.priceDecimals, 10 ** instrument.quantityDecimals];
  const seen = { books: [] as ExchangeStream['books'], trades: [] as ExchangeStream['trades'], log: [] as string[] };
  let onBook = () => {};
  function onTape(tape: Tape) {
    for (let at = 0; at < tape.length; at += tape[at]!) {
      const level = (cell: number) => [tape[at + cell]! / priceUnit, tape[at + cell + 1]! / quantityUnit];
      const levels = (first: number, length: number) =>
        Array.from({ length }, (_, index) => level(BookField.levels + 2 * (first + index))) as Levels;
      if (tape[at + EventField.kind] === EventKind.book) {
        const bids = levels(0, tape[at + BookField.bidCount]!);
        seen.books.push({ bids, asks: levels(bids.length, tape[at + BookField.askCount]!) });
        onBook();
      } else {
        const [price, quantity] = level(TradeField.price) as Levels[0];
        seen.trades.push({ price, quantity, side: tape[at + TradeField.side]! > 0 ? 'buy' : 'sell' });
      }
    }
  }
  const note = (details: object, message: string) => void seen.log.push(`${message} ${JSON.stringify(details)}`);
  const feed = exchanges.stream([instrument], { onTape }, { info: note, warn: note, error: note });
  onTestFinished(() => feed.stop());
  await eventually(() => expect([server.isSubscribed, seen.log]).toEqual([true, [expect.stringMatching(/is live/)]]));
  seen.books.length = 0;
  const nextBook = () => new Promise<void>((resolve) => (onBook = resolve));
  /** One book at a time, since ccxt gives only the last of several that arrive together. */
  async function send(messages: StreamMessage[]) {
    for (const message of messages) {
      server.send(message);
      if (message.e === 'depthUpdate') await nextBook();
    }
  }
  return { server, instrument, feed, nextBook, send, ...seen };
}

const updatesOf = ({ messages }: ExchangeStream) => messages.filter(({ e }) => e === 'depthUpdate');

for (const { name, isThere, load } of STREAMS) {
  describe.skipIf(!hasCcxt || !isThere)(`ccxt on ${name}`, () => {
    test('yields every book and every trade', async () => {
      const stream = load();
      const { server, send, books, trades } = await watch(stream);
      await send(stream.messages);
      expect(books).toEqual(stream.books);
      await eventually(() => expect(trades.length).toBe(stream.trades.length));
      expect(trades).toEqual(stream.trades);
      expect(server.requests).toEqual(['/api/v3/exchangeInfo', '/api/v3/depth']);
    });

    test('empties the book at the first update after a gap, and recovers from a new snapshot', async () => {
      const stream = load();
      const updates = updatesOf(stream);
      const { server, send, nextBook, books } = await watch(stream);
      await send(updates.slice(0, 100));
      server.withhold(updates[100]!);
      await send([updates[101]!]);
      await nextBook();
      await send(updates.slice(102, 300));
      expect(books).toEqual([...stream.books.slice(0, 100), NO_BOOK, ...stream.books.slice(101, 300)]);
    });
  });
}

describe.skipIf(!hasCcxt)('ccxt', () => {
  const stream = syntheticStream();
  const updates = updatesOf(stream);
  const print = (t: number, p = '2000', q = '1') => ({ e: 'trade', t, p, q, m: false }) as const;

  test("describes an instrument from the exchange's metadata", async () => {
    const { instrument } = await watch(stream);
    expect(instrument).toMatchObject({ tickSize: '0.01', lotSize: '0.0001', minQuantity: '0.0001', minNotional: '5' });
  });

  test.each([
    ['is dropped', 'dropSockets', {}, /closed by remote server/],
    ['falls silent', 'muteSockets', { silenceSeconds: 4 }, /nothing came from the exchange for 4 s/],
  ] as const)('empties the book when the connection %s, and comes back', async (_, fault, settings, reason) => {
    const { server, send, books, trades, log } = await watch(stream, settings);
    await send(updates.slice(0, 1));
    server[fault]();
    server.withhold(updates[1]!);
    await eventually(() => expect(books.length).toBeGreaterThanOrEqual(3));
    expect(books.slice(0, 3)).toEqual([stream.books[0], NO_BOOK, stream.books[1]]);
    expect(log.join()).toMatch(reason);
    await eventually(() => {
      server.send(print(1));
      expect(trades).not.toEqual([]);
    });
  });

  test('leaves out repeated trades, and those from before it subscribed', async () => {
    const { server, trades } = await watch(stream);
    const now = Date.now();
    server.send(print(1, '1990'), now - 600_000);
    for (const id of [2, 3, 2, 3, 4]) server.send(print(id, `200${id}`), now);
    await eventually(() => expect(trades.at(-1)?.price).toBe(2004));
    expect(trades.map(({ price }) => price)).toEqual([2002, 2003, 2004]);
  });

  test('counts and reports what it cannot hold exactly, and rounds nothing', async () => {
    const { server, send, feed, books, trades, log } = await watch(stream);
    server.send(print(1, '2000', '0.000000001'));
    server.send(print(2, '2000', '0.00000001'));
    await eventually(() => expect(trades).toEqual([{ price: 2000, quantity: 1e-8, side: 'buy' }]));
    await send([{ e: 'depthUpdate', U: 101, u: 101, b: [['1999.97', '99999999999']], a: [] }]);
    expect(books[0]!.bids.map(([price]) => price)).toEqual([1999.99, 1999.98]);
    expect(books[0]!.asks).toHaveLength(10);
    feed.stop();
    expect(log.join()).toMatch(/the quantity 1e-9 has too many decimals; raise quantityDecimals/);
    expect(log.at(-1)).toMatch(/could not be held exactly.*"count":2/);
  });

  test('keeps credentials out of the log, even when the exchange repeats them', async () => {
    const environment = { TRANCHE_BINANCE_API_KEY: 'made-up-key', TRANCHE_BINANCE_SECRET: 'made-up-secret' };
    const server = await LocalExchange.start(stream.snapshot);
    onTestFinished(() => server.stop());
    server.refusal = 'unknown key made-up-key, made-up-secret';
    const opening = Exchanges.open(loadCcxt(PACKAGE_FOLDER), [liveSourceSchema.parse(server.source)], environment);
    await expect(opening).rejects.toThrow(/cannot load the markets of binance: .* unknown key …, …$/);
  });

  test('uses no URL of its own once the scenario gives any', async () => {
    const options = { fetchMarkets: { types: ['linear'] }, fetchCurrencies: false };
    await expect(watch(stream, { options })).rejects.toThrow(/URL for fapiPublic/);
  });
});
