import { Decimal, type ChildOrder, type Side } from '@tranche/contracts';
import { LiveQueue } from '@tranche/market';

/** The best price that we have at the broker, for each symbol and side. */
export class OwnPrices {
  private readonly queues = new Map<string, LiveQueue<ChildOrder>>();

  constructor(private readonly mayTrade: (id: string) => boolean) {}

  add(child: ChildOrder): void {
    this.queue(child.symbol, child.side).push(child);
  }

  /** One of ours that `child` could trade with. */
  facing(child: ChildOrder): ChildOrder | undefined {
    const best = this.queue(child.symbol, child.side === 'buy' ? 'sell' : 'buy').peek();
    return best && keenness(child, best.price) >= 0 ? best : undefined;
  }

  private queue(symbol: string, side: Side): LiveQueue<ChildOrder> {
    const key = `${side} ${symbol}`;
    let queue = this.queues.get(key);
    if (!queue) {
      queue = new LiveQueue(
        (a, b) => keenness(b, a.price) || (a.id < b.id ? -1 : 1),
        ({ id }) => this.mayTrade(id),
      );
      this.queues.set(key, queue);
    }
    return queue;
  }
}

/** Positive if the child bids more than `price`, or offers for less. */
function keenness({ side, price: own }: ChildOrder, price: string): number {
  return (side === 'buy' ? 1 : -1) * new Decimal(own).cmp(price);
}
