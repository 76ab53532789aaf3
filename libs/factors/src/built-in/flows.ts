import type { FactorSettings } from '@tranche/contracts';
import { defineFactor, type Factor } from '../definition';

const DEFAULT_BIG_QUANTITY = 50_000;
/** 0.07 × 100 is a hair over 7 in binary, and must not count as above a limit of 7. */
const ABOVE_NOISE = 1 + 1e-14;

interface Flow {
  small: number;
  big: number;
  /** The value of the smallest trade. */
  least: number;
  /** With `groupByOrder`: each aggressor order's quantity and value. */
  orders: Map<number, [quantity: number, value: number]> | null;
}

const emptyFlow = (): Flow => ({ small: 0, big: 0, least: Infinity, orders: null });

function addToOrder(flow: Flow, order: number, quantity: number, value: number): void {
  const sums = (flow.orders ??= new Map<number, [number, number]>()).get(order);
  if (sums === undefined) return void flow.orders.set(order, [quantity, value]);
  sums[0] += quantity;
  sums[1] += value;
}

export function flows({ bigTradeQuantity, bigTradeAmount, groupByOrder }: FactorSettings): Factor {
  const bigQuantity =
    (bigTradeQuantity ?? (bigTradeAmount === undefined ? DEFAULT_BIG_QUANTITY : Infinity)) * ABOVE_NOISE;
  const bigValue = (bigTradeAmount ?? Infinity) * ABOVE_NOISE;

  function add(flow: Flow, quantity: number, value: number): void {
    if (quantity > bigQuantity || value > bigValue) flow.big += value;
    else flow.small += value;
  }

  function addOrders(flow: Flow): void {
    if (flow.orders) for (const [quantity, value] of flow.orders.values()) add(flow, quantity, value);
  }

  return defineFactor({
    stage: 'trade',
    columns: [
      'buyAmount',
      'sellAmount',
      'buySmallAmount',
      'buyBigAmount',
      'sellSmallAmount',
      'sellBigAmount',
      'tradeBias',
    ],
    window: () => ({ buy: emptyFlow(), sell: emptyFlow(), last: NaN }),

    update(window, { price, quantity, side, order }) {
      const value = price * quantity;
      window.last = value;
      if (side === 0) return;
      const flow = side > 0 ? window.buy : window.sell;
      if (value < flow.least) flow.least = value;
      // Feeds write 0 where they have no order number.
      if (groupByOrder && order > 0) addToOrder(flow, order, quantity, value);
      else add(flow, quantity, value);
    },

    close({ window: { buy, sell, last } }) {
      addOrders(buy);
      addOrders(sell);
      const bias = (last - sell.least) / sell.least - (last - buy.least) / buy.least;
      return [buy.small + buy.big, sell.small + sell.big, buy.small, buy.big, sell.small, sell.big, bias];
    },
  });
}
