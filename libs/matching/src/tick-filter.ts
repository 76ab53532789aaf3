import type { Micros } from '@tranche/contracts';
import type { Follower, Ticks } from '@tranche/market';
import type { Matcher } from './matcher';

/** Spares a venue the step for a tick that trades away from its children and leaves its levels as they were. */
export class TickFilter implements Follower {
  private highestBuy = -Infinity;
  private lowestSell = Infinity;
  private nextExpiry = Infinity;

  constructor(
    readonly address: string,
    private readonly ticks: Ticks,
    private readonly matcher: Matcher,
  ) {}

  /** Call it after each of the venue's steps. */
  refresh(nextExpiry: Micros): void {
    const { buy, sell, debts } = this.matcher;
    const [bestBuy, bestSell] = [buy.best(), sell.best()];
    this.highestBuy = bestBuy?.price ?? -Infinity;
    this.lowestSell = bestSell?.price ?? Infinity;
    this.nextExpiry = nextExpiry;
    this.ticks.follower = bestBuy || bestSell || !debts.isEmpty ? this : undefined;
  }

  wants(isBook: boolean, time: Micros): boolean {
    const { ticks, matcher } = this;
    if (time >= this.nextExpiry) return true;
    if (!isBook) return this.isReached(ticks.tradePrice);
    const { book } = ticks;
    return (
      (book.depth('sell') > 0 && book.price('sell', 0) <= this.highestBuy) ||
      (book.depth('buy') > 0 && book.price('buy', 0) >= this.lowestSell) ||
      (ticks.intervalVolume > 0 && this.isReached(book.lastPrice)) ||
      matcher.queues.isOutdatedBy(book) ||
      matcher.debts.isOutdatedBy(book)
    );
  }

  private isReached(price: number): boolean {
    return price <= this.highestBuy || price >= this.lowestSell;
  }
}
