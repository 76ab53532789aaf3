import { defineFactor } from '../definition';
import type { BookSide } from '../inputs';

interface Resting {
  volume: number;
  price: number;
}

const unknown = (): Resting => ({ volume: NaN, price: NaN });
const sides = (): Record<'buy' | 'sell', Resting> => ({ buy: unknown(), sell: unknown() });

function measure(resting: Resting, levels: BookSide, totalVolume: number, averagePrice: number): void {
  resting.volume = totalVolume;
  resting.price = averagePrice;
  if (totalVolume > 0 && averagePrice > 0) return;
  const { volume, amount } = levels.sums();
  if (!(totalVolume > 0)) resting.volume = volume;
  if (!(averagePrice > 0)) resting.price = amount / volume;
}

const amountOf = ({ volume, price }: Resting): number => (volume === 0 ? 0 : volume * price);

export const resting = defineFactor({
  stage: 'snapshot',
  columns: [
    'totalBuyVolume',
    'totalSellVolume',
    'buyAvgPrice',
    'sellAvgPrice',
    'entrustBuyAmount',
    'entrustSellAmount',
  ],
  window: sides,
  memory: sides,

  update({ buy, sell }, snapshot) {
    measure(buy, snapshot.bids, snapshot.totalBuyVolume, snapshot.buyAvgPrice);
    measure(sell, snapshot.asks, snapshot.totalSellVolume, snapshot.sellAvgPrice);
  },

  close({ window, memory, isFirstOfDay }) {
    if (isFirstOfDay || window.buy.volume >= 0) {
      memory.buy = window.buy;
      memory.sell = window.sell;
    }
    const { buy, sell } = memory;
    return [buy.volume, sell.volume, buy.price, sell.price, amountOf(buy), amountOf(sell)];
  },
});
