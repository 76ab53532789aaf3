import { Decimal, ZERO, type Side } from '@tranche/contracts';
import type { Level } from '@tranche/market';

export interface NaiveSettings {
  lot: number;
  depth: number;
  bookRatio: string;
  tradeRatio: string;
  tradeMatching: 'trades' | 'interval';
  refill: 'added' | 'everySnapshot';
  preventSelfTrade: boolean;
}

interface Order {
  id: string;
  side: Side;
  price: number;
  left: number;
  ahead: number;
}

const SIDES = ['buy', 'sell'] as const;
const other = (side: Side) => (side === 'buy' ? 'sell' : 'buy');
const reaches = (order: Order, price: number) => (order.side === 'buy' ? order.price >= price : order.price <= price);

/** The matching rules in their plainest form: decimals, a queue for each order, and a pass over all on each event. */
export class NaiveVenue {
  readonly fills: string[] = [];
  resting: Order[] = [];
  private levels: Record<Side, readonly Level[]> = { buy: [], sell: [] };
  private debts = { buy: new Map<number, Decimal>(), sell: new Map<number, Decimal>() };
  private totalVolume = NaN;

  constructor(private readonly settings: NaiveSettings) {}

  send(id: string, side: Side, left: number, price: number, timeInForce: string, postOnly: boolean) {
    const order = { id, side, price, left, ahead: this.shown(side, price) };
    const within = this.opposite(order);
    if (postOnly && within.length > 0) return;
    const own = this.settings.preventSelfTrade ? this.ranked(other(side)).find((it) => reaches(order, it.price)) : null;
    const offers = within.map(([at, size]) => {
      const reachable = !own || !reaches(own, at) ? size : at === own.price ? Math.min(size, own.ahead) : 0;
      return [at, this.offered(other(side), at, reachable)] as const;
    });
    if (timeInForce === 'fok' && offers.reduce((sum, [, size]) => sum + size, 0) < left) return;
    for (const [at, size] of offers) this.owe(other(side), at, this.fill(order, size, at, 'taker'));
    if (order.left > 0 && timeInForce === 'gtc' && !own) this.resting.push(order);
  }

  cancel(id: string) {
    this.resting = this.resting.filter((order) => order.id !== id);
  }

  trade(price: number, volume: number, aggressor: number) {
    if (this.settings.tradeMatching !== 'trades') return;
    if (aggressor !== 1) this.share('buy', price, volume);
    if (aggressor !== -1) this.share('sell', price, volume);
  }

  book(bids: readonly Level[], asks: readonly Level[], lastPrice: number, totalVolume: number) {
    const { tradeMatching, refill, bookRatio } = this.settings;
    const volume = totalVolume - this.totalVolume;
    if (tradeMatching === 'interval' && volume > 0) for (const side of SIDES) this.share(side, lastPrice, volume);
    this.totalVolume = totalVolume;
    this.levels = { buy: bids, sell: asks };
    if (bids.length + asks.length === 0) return;
    for (const order of this.resting) order.ahead = Math.min(order.ahead, this.shown(order.side, order.price));
    for (const side of SIDES) {
      for (const [price, debt] of this.debts[side]) {
        const cap = refill === 'added' ? new Decimal(bookRatio).times(this.shown(side, price)) : ZERO;
        this.debts[side].set(price, Decimal.min(debt, cap));
      }
    }
    for (const order of SIDES.flatMap((side) => this.ranked(side))) {
      const side = other(order.side);
      for (const [at, size] of this.opposite(order)) {
        this.owe(side, at, this.fill(order, this.offered(side, at, size), order.price, 'maker'));
      }
    }
  }

  private share(side: Side, price: number, volume: number) {
    let used = 0;
    for (const order of this.ranked(side).filter((it) => reaches(it, price))) {
      const paid = order.price === price ? Math.min(order.ahead, volume) : 0;
      order.ahead -= paid;
      const share = this.lots(new Decimal(this.settings.tradeRatio).times(volume - paid).minus(used));
      used += this.fill(order, share, order.price, 'maker');
    }
  }

  private fill(order: Order, offered: number, price: number, liquidity: string) {
    const quantity = Math.min(order.left, offered);
    if (quantity > 0) this.fills.push(`${order.id} ${quantity}@${price} ${liquidity}`);
    order.left -= quantity;
    if (order.left === 0) this.cancel(order.id);
    return quantity;
  }

  private ranked(side: Side) {
    const sign = side === 'buy' ? -1 : 1;
    return this.resting.filter((order) => order.side === side).sort((a, b) => sign * (a.price - b.price));
  }

  private opposite(order: Order) {
    return this.levels[other(order.side)].slice(0, this.settings.depth).filter(([price]) => reaches(order, price));
  }

  private shown(side: Side, price: number) {
    return this.levels[side].find(([at]) => at === price)?.[1] ?? 0;
  }

  private offered(side: Side, price: number, size: number) {
    return this.lots(new Decimal(this.settings.bookRatio).times(size).minus(this.debts[side].get(price) ?? 0));
  }

  private owe(side: Side, price: number, quantity: number) {
    this.debts[side].set(price, (this.debts[side].get(price) ?? ZERO).plus(quantity));
  }

  private lots(amount: Decimal) {
    return Math.max(0, amount.div(this.settings.lot).floor().toNumber() * this.settings.lot);
  }
}
