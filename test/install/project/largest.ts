import { defineFactor, mean, roll, rolling } from 'tranche-oms/factors';

export default defineFactor({
  stage: 'trade',
  columns: ['largestTrade2m'],
  window: () => ({ largest: 0 }),
  memory: () => rolling(2),
  update(window, trade) {
    // @ts-expect-error A trade has no book.
    void trade.bids;
    window.largest = Math.max(window.largest, trade.quantity);
  },
  close({ window, memory }) {
    roll(memory, window.largest);
    return mean(memory);
  },
});
