import type { Side } from '@tranche/contracts';
import { LiveQueue } from '@tranche/market';
import type { OpenChild } from './open-child';

/** Our resting children on one side, by price and then time. Liquidity goes to the best, so a tick looks no further. */
export class RestingSide {
  /** 1 where a higher price ranks first. */
  readonly sign: number;
  readonly opposite: Side;
  private readonly children: LiveQueue<OpenChild>;
  private readonly countByPrice = new Map<number, number>();

  constructor(readonly side: Side) {
    const sign = (this.sign = side === 'buy' ? 1 : -1);
    this.opposite = side === 'buy' ? 'sell' : 'buy';
    this.children = new LiveQueue(
      (a, b) => sign * (b.price - a.price) || a.sequence - b.sequence,
      (child) => child.resting,
    );
  }

  best(): OpenChild | undefined {
    return this.children.peek();
  }

  /** True if a child of this side would trade at `price`. */
  reaches(child: OpenChild, price: number): boolean {
    return this.sign * (child.price - price) >= 0;
  }

  add(child: OpenChild): void {
    child.resting = true;
    this.children.push(child);
    this.countByPrice.set(child.price, (this.countByPrice.get(child.price) ?? 0) + 1);
  }

  /** Returns how many are left at its price. */
  remove(child: OpenChild): number {
    child.resting = false;
    const left = this.countByPrice.get(child.price)! - 1;
    if (left > 0) this.countByPrice.set(child.price, left);
    else this.countByPrice.delete(child.price);
    return left;
  }
}
