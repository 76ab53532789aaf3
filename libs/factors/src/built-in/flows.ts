import type { FactorSettings } from '@tranche/contracts';
import { defineFactor, type Factor } from '../definition';
import type { Trade } from '../inputs';

const DEFAULT_BIG_QUANTITY = 50_000;
/** 0.07 × 100 is a hair over 7 in binary, and must not count as above a limit of 7. */
const ABOVE_NOISE = 1 + 1e-14;

const COLUMNS = [
  'buyAmount',
  'sellAmount',
  'buySmallAmount',
  'buyBigAmount',
  'sellSmallAmount',
  'sellBigAmount',
  'tradeBias',
];

/**
 * Values of trades. Sides and sizes come at random, so a trade works out its cell: a branch
 * on them would be guessed wrong half of the time.
 */
type Flows = [
  buySmall: number,
  sellSmall: number,
  buyBig: number,
  sellBig: number,
  buyLeast: number,
  sellLeast: number,
  last: number,
];
const enum Cell {
  big = 2,
  least = 4,
  last = 6,
}
/** 0 buys, 1 sells. */
type Side = number;

const noFlows = (): Flows => [0, 0, 0, 0, Infinity, Infinity, NaN];
const sideOf = ({ side }: Trade): Side => +(side < 0);

/** Gives false for a trade without an aggressor, which is on neither side. */
function note(flows: Flows, trade: Trade, value: number): boolean {
  flows[Cell.last] = value;
  if (trade.side === 0) return false;
  const least = Cell.least + sideOf(trade);
  if (value < flows[least]!) flows[least] = value;
  return true;
}

function valuesOf(flows: Flows): number[] {
  const [buySmall, sellSmall, buyBig, sellBig, buyLeast, sellLeast, last] = flows;
  const bias = (last - sellLeast) / sellLeast - (last - buyLeast) / buyLeast;
  return [buySmall + buyBig, sellSmall + sellBig, buySmall, buyBig, sellSmall, sellBig, bias];
}

type AddBySize = (flows: Flows, side: Side, quantity: number, value: number) => void;

function sizing({ bigTradeQuantity, bigTradeAmount }: FactorSettings): AddBySize {
  const bigQuantity =
    (bigTradeQuantity ?? (bigTradeAmount === undefined ? DEFAULT_BIG_QUANTITY : Infinity)) * ABOVE_NOISE;
  const bigValue = (bigTradeAmount ?? Infinity) * ABOVE_NOISE;
  return (flows, side, quantity, value) => {
    const isBig = +(quantity > bigQuantity) | +(value > bigValue);
    flows[isBig * Cell.big + side]! += value;
  };
}

function byTrade(add: AddBySize): Factor {
  return defineFactor({
    stage: 'trade',
    columns: COLUMNS,
    window: noFlows,
    update(flows, trade) {
      const value = trade.price * trade.quantity;
      if (note(flows, trade, value)) add(flows, sideOf(trade), trade.quantity, value);
    },
    close: ({ window }) => valuesOf(window),
  });
}

/** An aggressor order is sized when its minute closes. */
function byOrder(add: AddBySize): Factor {
  const noOrders = (): Map<number, [quantity: number, value: number]> => new Map();
  return defineFactor({
    stage: 'trade',
    columns: COLUMNS,
    window: () => ({ flows: noFlows(), orders: [noOrders(), noOrders()] }),
    update({ flows, orders }, trade) {
      const { price, quantity, order } = trade;
      const value = price * quantity;
      if (!note(flows, trade, value)) return;
      const side = sideOf(trade);
      // Feeds write 0 where they have no order number.
      if (!(order > 0)) return add(flows, side, quantity, value);
      const sums = orders[side]!.get(order);
      if (sums === undefined) return void orders[side]!.set(order, [quantity, value]);
      sums[0] += quantity;
      sums[1] += value;
    },
    close({ window: { flows, orders } }) {
      orders.forEach((ofSide, side) => ofSide.forEach((sums) => add(flows, side, sums[0], sums[1])));
      return valuesOf(flows);
    },
  });
}

export function flows(settings: FactorSettings): Factor {
  return (settings.groupByOrder ? byOrder : byTrade)(sizing(settings));
}
