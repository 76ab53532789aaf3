/**
 * Market events in time order, packed one after another. The same bytes are read in a backtest and sent to a cluster.
 * Prices and quantities are integers, scaled by their instrument's `priceDecimals` and `quantityDecimals`.
 */
export type Tape = Float64Array;

// These are enums because the bundler writes their members into the code as numbers, which spares every event the look-ups.
export enum EventKind {
  trade = 0,
  book = 1,
}

/** Offsets within every event. `size` counts cells; `instrument` is an index into the scenario's instruments. */
export enum EventField {
  size = 0,
  time = 1,
  kind = 2,
  instrument = 3,
}

/** `side` is the aggressor's: 1 buys, -1 sells, 0 is unknown. `order` is the aggressor's order number, or NaN. */
export enum TradeField {
  price = 4,
  quantity = 5,
  side = 6,
  order = 7,
}
export const TRADE_SIZE = 8;

/**
 * From `levels` on: a price and a quantity for each bid, best first, then the same for each ask. Empty levels are
 * left out. `lastPrice` and the cumulative `totalVolume` are NaN where the feed has none. Before a day's first
 * trade, feeds give a last price of 0.
 */
export enum BookField {
  bidCount = 4,
  askCount = 5,
  lastPrice = 6,
  totalVolume = 7,
  levels = 8,
}

/** Unscaled figures that follow the levels where `size` leaves room for them. Each is NaN where the feed has none. */
export const BOOK_STATISTICS = [
  'openPrice',
  'highPrice',
  'lowPrice',
  'totalAmount',
  'totalTrades',
  'totalBuyVolume',
  'totalSellVolume',
  'buyAvgPrice',
  'sellAvgPrice',
] as const;
