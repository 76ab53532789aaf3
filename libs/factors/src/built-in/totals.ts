import { defineFactor } from '../definition';

interface Counter {
  /** The feed's cumulative value at the bar before; NaN while it has shown none today. */
  total: number;
  /** What was counted from trades until then. */
  counted: number;
}

const counter = (): Counter => ({ total: NaN, counted: 0 });

function growth(counter: Counter, total: number, fromTrades: number, isFirstOfDay: boolean): number {
  if (isFirstOfDay) {
    counter.total = NaN;
    counter.counted = 0;
  }
  const before = counter.total;
  if (total >= 0) {
    counter.total = total;
    if (Number.isNaN(before)) return Math.max(0, total - counter.counted);
    return total < before ? total : total - before;
  }
  // The feed's next total will hold this minute's trades.
  if (before >= 0) return 0;
  counter.counted += fromTrades;
  return fromTrades;
}

export const totals = defineFactor({
  stage: 'snapshot',
  columns: ['volume', 'amount', 'numTrades'],
  window: () => ({ volume: NaN, amount: NaN, count: NaN }),
  memory: () => ({ volume: counter(), amount: counter(), count: counter() }),

  update(window, { totalVolume, totalAmount, totalTrades }) {
    if (totalVolume >= 0) window.volume = totalVolume;
    if (totalAmount >= 0) window.amount = totalAmount;
    if (totalTrades >= 0) window.count = totalTrades;
  },

  close: ({ window, memory, traded, isFirstOfDay }) => [
    growth(memory.volume, window.volume, traded.volume, isFirstOfDay),
    growth(memory.amount, window.amount, traded.amount, isFirstOfDay),
    growth(memory.count, window.count, traded.count, isFirstOfDay),
  ],
});
