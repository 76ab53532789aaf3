import { existsSync, readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { gunzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { BookField, EventField, EventKind, TradeField } from '@tranche/contracts';
import { buildProfile } from '@tranche/datafiles';
import { readEvents } from '../support/data-files';

const DATA = fileURLToPath(new URL('../../../shared/data/', import.meta.url));

/** A file's rows by plain splitting, so that the expected values owe nothing to the reader. */
function rowsOf(name, { header = true } = {}) {
  const bytes = readFileSync(DATA + name);
  const lines = String(name.endsWith('.gz') ? gunzipSync(bytes) : bytes)
    .trim()
    .split(/\r?\n/);
  return lines.slice(header ? 1 : 0).map((line) => line.split(','));
}

const sum = (values) => values.reduce((total, value) => total + Number(value), 0);
const ofKind = (events, kind) => events.filter((event) => event[EventField.kind] === kind);
const tradedLots = (events) => sum(ofKind(events, EventKind.trade).map((event) => event[TradeField.quantity])) / 1e4;
const inOrder = (events) =>
  events.every((event, index) => index === 0 || event[EventField.time] >= events[index - 1][EventField.time]);
const binance = (symbol) => ['binance', 'binance-futures'].map((venue) => ({ venue, symbol, lotSize: '0.00001' }));

describe.skipIf(!existsSync(DATA))('real market data', () => {
  it.each([
    ['binance-eth', 'ETHUSDT'],
    ['binance-btc', 'BTCUSDT'],
  ])('%s gives one event for each row', async (folder, symbol) => {
    const { events, data } = await readEvents([`${DATA}${folder}/*.csv.gz`], binance(symbol));
    const rows = ['spot_books', 'spot_trades', 'perp_books', 'perp_trades'].flatMap((name) =>
      rowsOf(`${folder}/${name}.csv.gz`),
    );
    expect(events.map((event) => event[EventField.time])).toEqual(
      rows.map((row) => Number(row[3])).sort((a, b) => a - b),
    );
    expect(data.skipped).toEqual({});
  });

  it('the Parquet originals give what their CSV conversions do', async () => {
    const [, perpetual] = binance('BTCUSDT');
    const read = (path) =>
      readEvents([{ path: `${DATA}binance-btc/${path}`, venue: 'binance-futures' }], [perpetual], { depth: 10 });
    const converted = await read('perp_*.csv.gz');
    const originals = await read('*.parquet');
    const held = new Set(originals.lines);
    expect(converted.lines.filter((line) => !held.has(line))).toEqual([]);
    expect(converted.lines.length).toBeGreaterThan(1000);
  });

  it('BitMEX loads by a mapping', async () => {
    const ten = (first) => Array.from({ length: 10 }, (_, level) => first + level);
    const books = {
      time: 1,
      millisecond: 2,
      symbol: 3,
      askPrice: ten(4),
      askQty: ten(14),
      bidPrice: ten(24),
      bidQty: ten(34),
    };
    const trades = { symbol: 1, time: 2, millisecond: 3, price: 4, quantity: 5, side: 7 };
    const { events } = await readEvents(
      [
        { path: `${DATA}bitmex/orderbooks.csv.gz`, columns: books },
        { path: `${DATA}bitmex/trades.csv.gz`, columns: trades },
      ],
      ['XBTUSD', 'ETHUSD'].map((symbol) => ({ venue: 'bitmex', symbol })),
    );
    expect(ofKind(events, EventKind.book)).toHaveLength(rowsOf('bitmex/orderbooks.csv.gz', { header: false }).length);
    expect(tradedLots(events)).toBe(sum(rowsOf('bitmex/trades.csv.gz', { header: false }).map((row) => row[4])));
    expect(inOrder(events)).toBe(true);
  });

  it.each(['20230201', '20230202', '20230203'])('A-shares on %s: the ticks add up to the last total', async (day) => {
    const listing = [{ venue: 'sse', symbol: '600519', calendar: 'cn-a-share' as const }];
    const { events, lines } = await readEvents([`${DATA}a-share/${day}_*.csv.gz`], listing);
    expect(tradedLots(events)).toBe(ofKind(events, EventKind.book).at(-1)[BookField.totalVolume] / 1e4);
    expect(lines.find((line) => line.includes('trade'))?.replaceAll('-', '')).toMatch(`${day}T01:25:0`);
  });

  it('TAQ gives books that never cross, and trades without repeats or corrections', async () => {
    const { events, data } = await readEvents([`${DATA}us-taq/*.csv.gz`], [{ symbol: 'XXX', calendar: 'us-equity' }]);
    const kept = rowsOf('us-taq/trades.csv.gz').filter((row) => !/[MQ]/.test(row[3]) && Number(row[6]) <= 1);
    expect(tradedLots(events)).toBe(sum(kept.map((row) => row[4])));
    expect(data.skipped).toEqual({ 'official open and close prints': 12, 'corrected or cancelled trades': 2 });
    const twoSided = ofKind(events, EventKind.book).filter((book) => book.length === BookField.levels + 4);
    expect(twoSided.length).toBeGreaterThan(10_000);
    expect(twoSided.filter((book) => book[BookField.levels] > book[BookField.levels + 2])).toEqual([]);
  });

  it.each([
    'binance-futures_book_snapshot_25_BTCUSDT',
    'binance-futures_book_snapshot_5_BTCUSDT',
    'bitmex_trades_XBTUSD',
    'deribit_incremental_book_L2_BTC-PERPETUAL',
    'huobi-dm-swap_quotes_BTC-USD',
  ])('Tardis %s is timed by arrival', async (name) => {
    const rows = rowsOf(`tardis/${name}.csv`);
    const { events } = await readEvents([`${DATA}tardis/${name}.csv`], [{ venue: rows[0][0], symbol: rows[0][1] }]);
    expect(new Set(events.map((event) => event[EventField.time]))).toEqual(new Set(rows.map((row) => Number(row[3]))));
  });

  it('a month of candles gives a profile with all their volume', async () => {
    const { weights } = await buildProfile([{ path: `${DATA}klines/btc-perp_1m.csv.gz` }]);
    const noon = rowsOf('klines/btc-perp_1m.csv.gz').filter(([time]) => time.includes(' 12:00:'));
    expect(weights[720] / sum(noon.map((row) => row[5]))).toBeCloseTo(1, 12);
    expect(weights.every((weight) => weight > 0)).toBe(true);
  });
});
