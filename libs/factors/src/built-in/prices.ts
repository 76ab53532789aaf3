import { defineFactor } from '../definition';

export const prices = defineFactor({
  stage: 'snapshot',
  columns: ['open', 'high', 'low', 'minuteHigh', 'minuteLow', 'close'],
  window: () => ({
    hasLastPrice: false,
    first: NaN,
    highest: NaN,
    lowest: NaN,
    last: NaN,
    dayOpen: NaN,
    dayHigh: NaN,
    dayLow: NaN,
  }),
  memory: () => ({ hasLastPrice: false, close: NaN, dayHigh: NaN, dayLow: NaN }),

  update(window, snapshot) {
    if (!window.hasLastPrice && snapshot.lastPrice >= 0) {
      window.hasLastPrice = true;
      window.first = window.highest = window.lowest = window.last = NaN;
    }
    const price = window.hasLastPrice ? snapshot.lastPrice : snapshot.mid;
    window.dayOpen = snapshot.openPrice;
    window.dayHigh = snapshot.highPrice;
    window.dayLow = snapshot.lowPrice;
    if (!(price > 0)) return;
    if (Number.isNaN(window.first)) window.first = window.highest = window.lowest = price;
    else if (price > window.highest) window.highest = price;
    else if (price < window.lowest) window.lowest = price;
    window.last = price;
  },

  close({ window, memory, isAuction, isFirstOfDay }) {
    if (isFirstOfDay) memory.close = memory.dayHigh = memory.dayLow = NaN;
    // Mids must not creep into a series of last prices where some snapshots leave theirs out.
    const hasPrice = window.last > 0 && (window.hasLastPrice || !memory.hasLastPrice);
    memory.hasLastPrice ||= window.hasLastPrice;
    if (hasPrice) {
      memory.close = window.last;
      memory.dayHigh = window.dayHigh;
      memory.dayLow = window.dayLow;
    }
    const { close, dayHigh, dayLow } = memory;
    const first = hasPrice ? window.first : close;
    const highest = hasPrice ? window.highest : close;
    const lowest = hasPrice ? window.lowest : close;
    const open = isAuction && window.dayOpen > 0 ? window.dayOpen : first;
    return [open, dayHigh > 0 ? dayHigh : highest, dayLow > 0 ? dayLow : lowest, highest, lowest, close];
  },
});
