import { defineFactor } from '../definition';
import { correlation, roll, rolling, sum } from '../rolling';

export const barShape = defineFactor({
  stage: 'derived',
  columns: ['return1m', 'bookImbalance', 'vwapDeviation'],
  memory: () => rolling(1),
  close: ({ bar, memory: closes }) => [
    bar.close / roll(closes, bar.close) - 1,
    (bar.totalBuyVolume - bar.totalSellVolume) / (bar.totalBuyVolume + bar.totalSellVolume),
    bar.amount > 0 ? bar.amount / bar.volume / ((bar.buyAvgPrice + bar.sellAvgPrice) / 2) - 1 : NaN,
  ],
});

export const bigOrderTrend = defineFactor({
  stage: 'derived',
  columns: ['bigOrderTrend'],
  memory: () => ({ net: rolling(5), gross: rolling(5) }),
  close({ bar, memory: { net, gross } }) {
    roll(net, bar.buyBigAmount - bar.sellBigAmount);
    roll(gross, bar.buyAmount + bar.sellAmount);
    return sum(net) / sum(gross);
  },
});

export const bigFlowResponse = defineFactor({
  stage: 'derived',
  columns: ['bigFlowResponse'],
  memory: () => ({ net: rolling(10), imbalance: rolling(1), change: rolling(10) }),
  close({ bar, memory: { net, imbalance, change } }) {
    roll(net, bar.buyBigAmount - bar.sellBigAmount);
    roll(change, bar.bookImbalance - roll(imbalance, bar.bookImbalance));
    return correlation(net, change);
  },
});
