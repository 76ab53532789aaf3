import { defineFactor, mean, roll, rolling } from 'tranche-oms/factors';

/** How far the best bid's size outweighs the best ask's, over all of a minute's snapshots. */
const touchImbalance = defineFactor({
  stage: 'snapshot',
  columns: ['touchImbalance'],
  window: () => ({ bid: 0, ask: 0 }),
  update(window, { bids, asks }) {
    window.bid += bids.quantity(0);
    window.ask += asks.quantity(0);
  },
  close: ({ window: { bid, ask } }) => (bid - ask) / (bid + ask),
});

/** The close against its mean over five bars. */
const stretch = defineFactor({
  stage: 'derived',
  columns: ['stretch5m'],
  memory: () => rolling(5),
  close({ bar, memory: closes }) {
    roll(closes, bar.close);
    return bar.close / mean(closes) - 1;
  },
});

export default [touchImbalance, stretch];
