import { existsSync } from 'node:fs';
import { readFile, writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { parse } from 'csv-parse/sync';
import { describe, expect, it } from 'vitest';
import { backtest } from '../support/backtests';
import { scratchFolder } from '../support/scratch';

const DATA = resolve('../shared/data');
const SPOT = { venue: 'binance', symbol: 'ETHUSDT' };
const PERPETUAL = { venue: 'binance-futures', symbol: 'ETHUSDT' };

// Expected figures are plain sums over the files' rows, and owe nothing to the product's readers.
const rowsOf = async (name) =>
  parse(gunzipSync(await readFile(join(DATA, name))), { columns: true, relax_column_count: true });
const sum = (rows, figure) => rows.reduce((total, row) => total + Number(figure(row)), 0);
const quantity = (row) => row.quantity;
const notional = (row) => row.quantity * row.price;
const micros = (iso) => Date.parse(iso) * 1000 + Number(/\.\d{3}(\d{3})/.exec(iso)?.[1] ?? 0);
const bookAt = (books, time) => books.findLast((book) => Number(book.local_timestamp) <= micros(time));
const midOf = (book) => (Number(book['bids[0].price']) + Number(book['asks[0].price'])) / 2;

async function run(scenario, order) {
  const folder = await scratchFolder();
  const commands = [{ submit: { id: 'A', side: 'buy', ...order } }];
  await writeFile(join(folder, 'scenario.json'), JSON.stringify({ ...scenario, commands }));
  const result = await backtest(join(folder, 'scenario.json'), join(folder, 'out'));
  return { ...result, order: result.orders[0] };
}

function runOnEth(latencyMs, order) {
  const instruments = [
    { ...SPOT, tickSize: '0.01', lotSize: '0.0001', minNotional: '5' },
    { ...PERPETUAL, tickSize: '0.01', lotSize: '0.001', minNotional: '20' },
  ];
  const simulator = { latencyMs, makerFeeBps: 1, takerFeeBps: 2 };
  const data = [{ path: join(DATA, 'binance-eth/*.csv.gz') }];
  return run({ instruments, simulator, data }, { ...SPOT, durationSeconds: 280, ...order });
}

function expectLatency({ children, fills }) {
  const sentAt = new Map(children.map((child) => [child.id, micros(child.sentAt)]));
  expect(Math.min(...fills.map((fill) => micros(fill.time) - sentAt.get(fill.childId)))).toBeGreaterThanOrEqual(50_000);
}

describe.skipIf(!existsSync(DATA))('backtests on real data', () => {
  it('a TWAP spends 1,000,000 in five jittered slices at the ask', async () => {
    const algo = { type: 'twap', slices: 5, sizeJitter: 5000, intervalSeconds: { min: 5, max: 10 } };
    const { order, children, fills } = await runOnEth(0, { notional: 1_000_000, algo });
    const books = await rowsOf('binance-eth/spot_books.csv.gz');

    expect(order.state).toBe('Placed');
    expect(sum(fills, notional)).toBeLessThanOrEqual(1_000_000);
    expect(sum(fills, notional)).toBeGreaterThan(1_000_000 - 5);
    for (const [index, child] of children.slice(0, 5).entries()) {
      expect(Number(child.price)).toBe(Number(bookAt(books, child.sentAt)['asks[0].price']));
      // An unfilled remainder is spread over the later slices, which then exceed the jitter.
      if (children.slice(0, index).every(({ status }) => status === 'filled'))
        expect(Math.abs(notional(child) - 200_000)).toBeLessThanOrEqual(5_001);
      const gap = index === 0 ? 5e6 : micros(child.sentAt) - micros(children[index - 1].sentAt);
      expect(gap).toBeGreaterThanOrEqual(5e6);
      expect(gap).toBeLessThanOrEqual(10e6);
    }
    const average = sum(fills, notional) / sum(fills, quantity);
    expect(Number(order.tca.arrivalSlippageBps)).toBeCloseTo(1e4 * (average / midOf(books[0]) - 1), 3);
    const fees = sum(fills, (fill) => notional(fill) * (fill.liquidity === 'maker' ? 1e-4 : 2e-4));
    expect(Number(order.fees)).toBeCloseTo(fees, 6);
  });

  it("a VWAP follows the day before's volume through a whole day, and sends nothing over lunch", async () => {
    const stock = { venue: 'sse', symbol: '600519' };
    const scenario = {
      instruments: [{ ...stock, tickSize: '0.01', lotSize: '100', calendar: 'cn-a-share' }],
      data: [{ path: join(DATA, 'a-share/20230202_*.csv.gz'), date: '2023-02-02' }],
      profiles: [{ ...stock, path: join(DATA, 'a-share/20230201_Transaction.csv.gz'), date: '2023-02-01' }],
    };
    const window = { startTime: '2023-02-02T09:30:00+08:00', endTime: '2023-02-02T15:00:00+08:00' };
    const terms = { ...stock, ...window, quantity: 100_000, algo: { type: 'vwap' } };
    const { order, children, fills, stdout } = await run(scenario, terms);
    const clock = (iso) => new Date(Date.parse(iso) + 8 * 3_600_000).toISOString().slice(11, 23);
    const isOpen = (time) => (time >= '09:30' && time < '11:30') || (time >= '13:00' && time < '14:57');

    expect([order.state, sum(fills, quantity)]).toEqual(['Placed', 100_000]);
    const times = [...children.map(({ sentAt }) => sentAt), ...fills.map(({ time }) => time)].map(clock);
    expect(times.filter((time) => !isOpen(time))).toEqual([]);

    const before = (await rowsOf('a-share/20230201_Transaction.csv.gz')).filter((row) => isOpen(row.TradTime));
    for (const time of ['10:00', '11:00', '12:00', '14:00']) {
      const planned =
        sum(before, (row) => row.TradTime < time && row.TradVolume) / sum(before, (row) => row.TradVolume);
      expect(Math.abs(sum(fills, (fill) => clock(fill.time) < time && fill.quantity) / 1e5 - planned)).toBeLessThan(
        0.03,
      );
    }

    const during = (await rowsOf('a-share/20230202_Transaction.csv.gz')).filter(
      ({ TradTime }) => TradTime > '09:30:00.000' && TradTime <= clock(order.endedAt),
    );
    const vwap = sum(during, (row) => row.TradPrice * row.TradVolume) / sum(during, (row) => row.TradVolume);
    const slippage = 1e4 * (sum(fills, notional) / 1e5 / vwap - 1);
    expect(Number(order.tca.vwapSlippageBps)).toBeCloseTo(slippage, 2);
    expect(stdout).toContain(slippage.toFixed(2));
  });

  it('an iceberg shows one clip at a time on the bid, 50 ms from the venue', async () => {
    const result = await runOnEth(50, {
      quantity: 40,
      peg: 'bid',
      algo: { type: 'iceberg', clip: 2, timeoutSeconds: 10 },
    });
    const books = await rowsOf('binance-eth/spot_books.csv.gz');

    expect(result.order.state).toBe('Placed');
    expect(sum(result.fills, quantity)).toBeCloseTo(40, 8);
    expectLatency(result);
    for (const [index, child] of result.children.entries()) {
      // The last clip takes a tail that is under the minimum notional with it.
      expect(Number(child.quantity)).toBeLessThanOrEqual(2.002);
      expect(micros(child.closedAt) - micros(child.sentAt)).toBeLessThanOrEqual(10_050_000);
      if (index > 0) expect(micros(child.sentAt)).toBeGreaterThanOrEqual(micros(result.children[index - 1].closedAt));
      // A fill by a trade comes before a book of the same time.
      const known = [bookAt(books, child.sentAt), books.findLast((it) => it.local_timestamp < micros(child.sentAt))];
      expect(known.map((book) => Number(book?.['bids[0].price']))).toContain(Number(child.price));
    }
  });

  it('a POV keeps close under its share of the volume, 50 ms from the venue', async () => {
    const result = await runOnEth(50, { quantity: 500, algo: { type: 'pov', rate: 0.05 } });
    const { order, fills } = result;
    const trades = await rowsOf('binance-eth/spot_trades.csv.gz');
    const volumeTo = (time) => {
      const [from, to] = [micros(order.startTime), micros(time)];
      return sum(trades, (row) => row.local_timestamp > from && row.local_timestamp <= to && row.amount);
    };

    expectLatency(result);
    let filled = 0;
    for (const fill of fills) expect((filled += Number(fill.quantity))).toBeLessThan(0.05 * volumeTo(fill.time) + 1e-9);
    expect(filled / volumeTo(order.endTime)).toBeGreaterThan(0.048);
    expect(Number(order.tca.participation)).toBeCloseTo(filled / volumeTo(order.endTime), 5);
  });

  it('a hedged arbitrage buys only at its basis, ends flat, and its profit is the sum of its cash flows', async () => {
    const algo = { type: 'arbitrage', future: PERPETUAL, entryBasis: -0.0004, exitBasis: -0.0007, clip: 1 };
    const result = await runOnEth(50, { quantity: 20, algo });
    const { order, children, fills, positions } = result;
    const [spot, perpetual] = await Promise.all(
      ['spot', 'perp'].map((leg) => rowsOf(`binance-eth/${leg}_books.csv.gz`)),
    );
    const signed = (fill, figure) => (fill.side === 'sell' ? 1 : -1) * figure(fill);

    expect(order).toMatchObject({ state: 'Placed', filledQuantity: '20' });
    expectLatency(result);
    for (const { sentAt } of children.filter(({ venue, side }) => venue === SPOT.venue && side === 'buy')) {
      // A child may go between two events of one time, so either view of the books will do.
      const views = [sentAt, new Date(Date.parse(sentAt) - 1).toISOString()];
      const bases = views.flatMap((a) => views.map((b) => midOf(bookAt(perpetual, a)) / midOf(bookAt(spot, b)) - 1));
      expect(Math.max(...bases)).toBeGreaterThanOrEqual(-0.0004);
    }
    for (const { venue } of [SPOT, PERPETUAL])
      expect(sum(fills, (fill) => fill.venue === venue && signed(fill, quantity))).toBeCloseTo(0, 8);
    expect(sum(fills, (fill) => fill.venue !== SPOT.venue && fill.side === 'sell' && fill.quantity)).toBeCloseTo(20, 1);
    const cash = sum(fills, (fill) => signed(fill, notional));
    expect(Number(order.realizedPnl)).toBeCloseTo(cash, 6);
    expect(Number(order.netPnl)).toBeCloseTo(cash - sum(fills, ({ fee }) => fee), 6);
    expect(sum(positions, ({ netPnl }) => netPnl)).toBeCloseTo(Number(order.netPnl), 6);
  });
});
