import {
  Decimal,
  instrumentKey,
  notionalOf,
  shareOf,
  toIso,
  ZERO,
  type FillEvent,
  type Setup,
} from '@tranche/contracts';
import { instrumentIn } from '@tranche/market';
import { lesserOf } from '../sizing';
import type { OrderView } from '../view';
import type { ArbitrageReport } from './arbitrage-ledger';

type FillView = ArbitrageReport['positions'][number]['buys'][number];

interface Lot {
  readonly buys: FillView[];
  readonly sells: FillView[];
  held: Decimal;
  cost: Decimal;
  profit: Decimal;
}

/** An order's stored ledger lists only its latest positions. Where every fill is at hand, all can be shown. */
export function withAllPositions(orders: readonly OrderView[], fills: readonly FillEvent[], setup: Setup): OrderView[] {
  const fillsOf = new Map(orders.flatMap((order) => (order.positions ? [[order.id, [] as FillEvent[]]] : [])));
  for (const fill of fills) fillsOf.get(fill.parentId)?.push(fill);
  return orders.map((order) => {
    const spotFills = fillsOf.get(order.id)?.filter((fill) => instrumentKey(fill) === instrumentKey(order));
    return spotFills ? { ...order, positions: positionsOf(spotFills, setup), omittedPositions: 0 } : order;
  });
}

function positionsOf(fills: readonly FillEvent[], setup: Setup): ArbitrageReport['positions'] {
  const lots: Lot[] = [];
  let [oldest, buyingChild] = [0, ''];
  for (const fill of fills) {
    const { price, childId } = fill;
    const time = toIso(fill.time);
    const valueOf = (quantity: Decimal): Decimal => notionalOf(instrumentIn(setup, fill), quantity, price);
    let left = new Decimal(fill.quantity);
    if (fill.side === 'buy') {
      if (childId !== buyingChild) lots.push({ buys: [], sells: [], held: ZERO, cost: ZERO, profit: ZERO });
      buyingChild = childId;
      const lot = lots.at(-1)!;
      lot.buys.push({ time, quantity: fill.quantity, price });
      [lot.held, lot.cost] = [lot.held.plus(left), lot.cost.plus(valueOf(left))];
      continue;
    }
    while (left.gt(0)) {
      const lot = lots[oldest]!;
      const sold = lesserOf(left, lot.held);
      const cost = shareOf(lot.cost, sold, lot.held);
      lot.sells.push({ time, quantity: sold.toFixed(), price });
      lot.profit = lot.profit.plus(valueOf(sold)).minus(cost);
      [left, lot.held, lot.cost] = [left.minus(sold), lot.held.minus(sold), lot.cost.minus(cost)];
      if (lot.held.isZero()) oldest++;
    }
  }
  return lots.map(({ buys, sells, held, profit }) => ({
    buys,
    sells,
    heldQuantity: held.toFixed(),
    realizedPnl: profit.toFixed(),
  }));
}
