import { settingsSchema, type Trigger } from '@tranche/contracts';
import { expect, test } from 'vitest';
import { Market, TapeWriter, type BookEntry } from '.';

const spot = { venue: 'x', symbol: 'SPOT' };
const future = { venue: 'x', symbol: 'FUT' };
const grid = { tickSize: 1, lotSize: 1, quantityDecimals: 0 };
const { instruments } = settingsSchema.parse({
  instruments: [
    { ...spot, ...grid, priceDecimals: 0 },
    { ...future, ...grid, priceDecimals: 2 },
  ],
});

function open(react: (address: string) => void = () => {}) {
  const told: string[] = [];
  const market = new Market({ instruments, dataEndsAt: [50, null] }, (address, message) => {
    told.push(`${address} ${(message as { type: string }).type}`);
    react(address);
  });
  const feed = (writer: TapeWriter) => {
    const tape = writer.take();
    market.apply(tape, 0);
    market.release();
    tape.fill(-1);
  };
  const book = (bid: number, ask: number, rest: Partial<BookEntry> = {}) =>
    feed(new TapeWriter().book({ time: 7, instrument: 0, bids: [[bid, 1]], asks: [[ask, 1]], ...rest }));
  const trade = (price: number, quantity: number) =>
    feed(new TapeWriter().trade({ time: 7, instrument: 0, price, quantity }));
  return { market, told, book, trade, volume: () => market.traded(spot)?.volume.toFixed() };
}

test('a quote is built once for each book and outlives its tape', () => {
  const { market, book } = open();
  expect(market.quote(future)).toBeUndefined();
  book(9_950, 0, { instrument: 1, asks: [[10_000, 0]] });
  expect(market.quote(future)).toBe(market.quote(future));
  expect(JSON.stringify(market.quote(future))).toBe('{"time":7,"bid":"99.5"}');
  book(9_900, 10_001, { instrument: 1 });
  expect(JSON.stringify(market.quote(future))).toBe('{"time":7,"bid":"99","ask":"100.01","mid":"99.505"}');
});

test('a tape grows to hold what is written', () => {
  const writer = new TapeWriter();
  for (let time = 0; time < 500; time++) writer.book({ time, instrument: 0, bids: [[time, 1]], asks: [] });
  const tape = writer.take();
  const { market } = open();
  const bids = [];
  for (let offset = 0; offset < tape.length; offset += tape[offset]!) {
    market.apply(tape, offset);
    bids.push(market.quote(spot)?.bid?.toNumber());
  }
  expect(bids).toEqual([...Array(500).keys()]);
});

test('cumulative volume counts across a reset, and only until the feed shows a trade', () => {
  const { market, book, trade, volume } = open();
  book(9, 11);
  expect(volume()).toBeUndefined();
  for (const totalVolume of [500, 530, 5, 15]) book(9, 11, { totalVolume, lastPrice: 11 });
  expect(volume()).toBe('40');
  trade(10, 2);
  book(9, 11, { totalVolume: 17 });
  expect([volume(), market.traded(spot)?.turnover]).toEqual(['42', 460]);
});

test('volume stays exact beyond a double, also through a snapshot', () => {
  const first = open();
  for (let count = 0; count < 3; count++) first.trade(1, Number.MAX_SAFE_INTEGER);
  first.book(9, 11);
  const second = open();
  second.market.watch('a', [{ on: 'book', instrument: spot }]);
  second.market.restore(0, JSON.parse(JSON.stringify(first.market.snapshotOf(0))));
  second.trade(1, 2);
  expect(second.volume()).toBe(String(3n * BigInt(Number.MAX_SAFE_INTEGER) + 2n));
  expect(second.market.quote(spot)).toEqual(first.market.quote(spot));
  expect(second.told).toEqual(['a market']);
});

test('the venue hears first, and a trigger set meanwhile waits for the next event', () => {
  const onBook: Trigger[] = [{ on: 'book', instrument: spot }];
  const { market, told, book } = open((address) => market.watch(address === 'venue' ? 'b' : address, onBook));
  market.watch('a', onBook);
  book(12, 11);
  expect(told).toEqual([]);
  market.ticks(spot).follower = { address: 'venue', wants: () => true };
  book(9, 11);
  expect(told.splice(0)).toEqual(['venue book', 'a market']);
  market.ticks(spot).follower = undefined;
  book(9, 11);
  expect(told).toEqual(['b market', 'a market']);
});

test('only the latest triggers of an actor count, and the first to fire clears the rest', () => {
  const { market, told, book, trade } = open();
  market.watch('far', [{ on: 'volume', instrument: spot, atLeast: '1000' }]);
  for (let level = 1; level <= 300; level++) {
    market.watch('a', [
      { on: 'volume', instrument: spot, atLeast: String(level) },
      { on: 'book', instrument: spot },
    ]);
  }
  trade(10, 299);
  expect(told).toEqual([]);
  trade(10, 1);
  book(9, 11);
  trade(10, 700);
  expect(told).toEqual(['a market', 'far market']);
});

test.each(['NaN', 'Infinity'])('a level of %s never fires, and the triggers of others still do', (atLeast) => {
  const { market, told, trade } = open();
  market.watch('sound', [{ on: 'volume', instrument: spot, atLeast: '5' }]);
  market.watch('faulty', [{ on: 'volume', instrument: spot, atLeast }]);
  trade(10, 5);
  expect(told).toEqual(['sound market']);
});

test('a basis trigger fires at its exact level, on either leg', () => {
  const { market, told, book } = open();
  market.watch('entry', [{ on: 'basis', spot, future, atLeast: '0.003' }]);
  market.watch('exit', [{ on: 'basis', spot, future, atMost: '-0.01' }]);
  book(99, 101);
  book(10_028, 10_030, { instrument: 1 });
  expect(told).toEqual([]);
  book(10_029, 10_031, { instrument: 1 });
  expect(told).toEqual(['entry market']);
  book(101, 103);
  expect(told).toEqual(['entry market', 'exit market']);
});

test('data has ended only after its last event', () => {
  const { market } = open();
  expect([market.hasEnded(spot, 50), market.hasEnded(spot, 51), market.hasEnded(future, 51)]).toEqual([
    false,
    true,
    false,
  ]);
});
