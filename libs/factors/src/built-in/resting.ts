import { defineFactor } from '../definition';
import type { BookSide } from '../inputs';

interface Resting {
  volume: number;
  price: number;
}

const sides = (): Record<'buy' | 'sell', Resting> => ({
  buy: { volume: NaN, price: NaN },
  sell: { volume: NaN, price: NaN },
});

function measure(resting: Resting, levels: BookSide, totalVolume: number, averagePrice: number): void {
  let volume = 0;
  let amount = 0;
  const depth = totalVolume > 0 && averagePrice > 0 ? 0 : levels.depth;
  for (let level = 0; level < depth; level++) {
    const quantity = levels.quantity(level);
    volume += quantity;
    amount += quantity * levels.price(level);
  }
  resting.volume = totalVolume > 0 ? totalVolume : volume;
  resting.price = averagePrice > 0 ? averagePrice : amount / volume;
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
