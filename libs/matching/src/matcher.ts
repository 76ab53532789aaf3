import { scale, type ChildStatus, type Instrument, type Setup, type SimulatorSettings } from '@tranche/contracts';
import { calendarOf, type Book, type Calendar, type Ticks } from '@tranche/market';
import { Debts } from './debts';
import type { Match } from './fill-pricing';
import type { Ledger } from './ledger';
import type { OpenChild } from './open-child';
import { Queues } from './queues';
import { Ratio, wholeLots } from './ratio';
import { RestingSide } from './resting-side';
import type { SimulatorStep } from './stored';
import { selfTradeReason } from './venue-words';

/** Decides what fills. Our children trade with the feed's liquidity only, never with each other. */
export class Matcher {
  readonly debts: Debts;
  readonly queues = new Queues();
  readonly buy = new RestingSide('buy');
  readonly sell = new RestingSide('sell');
  private readonly book: Book;
  private readonly settings: SimulatorSettings;
  private readonly preventSelfTrade: boolean;
  private readonly calendar: Calendar;
  private readonly tradeRatio: Ratio;
  private readonly lot: number;

  constructor(
    instrument: Instrument,
    { simulator, risk }: Pick<Setup, 'simulator' | 'risk'>,
    private readonly ticks: Ticks,
    private readonly ledger: Ledger,
  ) {
    this.book = ticks.book;
    this.settings = simulator;
    this.preventSelfTrade = risk.preventSelfTrade;
    this.calendar = calendarOf(instrument.calendar);
    this.debts = new Debts(simulator);
    this.tradeRatio = new Ratio(simulator.tradeRatio);
    this.lot = scale(instrument.lotSize, instrument.quantityDecimals)!;
  }

  /** A child meets the latest book; what it cannot take there rests or is cancelled. */
  enter(child: OpenChild, step: SimulatorStep): void {
    const { book } = this;
    const own = this[child.side];
    const { postOnly, timeInForce, type } = child.order;
    if (postOnly && book.depth(own.opposite) > 0 && own.reaches(child, book.price(own.opposite, 0))) {
      return this.close(child, 'rejected', 'a post-only order would have taken liquidity', step);
    }
    // A book that came while the market was closed has not been offered to the children that rank ahead.
    this.crossBook(own, step);
    const facing = this.preventSelfTrade ? this[own.opposite].best() : undefined;
    const blocker = facing && own.reaches(child, facing.price) ? facing : undefined;
    const matches = this.walk(child, blocker);
    const isWhole = matches.reduce((sum, { quantity }) => sum + quantity, 0) === child.remaining;
    if (isWhole || timeInForce !== 'fok') for (const match of matches) this.take(child, match.price, match, step);
    if (isWhole) return;
    if (blocker) {
      const reason = selfTradeReason(blocker.order.id);
      this.close(child, child.fills.length > 0 ? 'cancelled' : 'rejected', reason, step);
    } else if (timeInForce !== 'gtc' || type === 'market') {
      this.close(child, 'cancelled', 'the book did not offer enough within its price', step);
    } else {
      own.add(child);
      this.queues.join(child, book.sizeAt(child.side, child.price), step);
    }
  }

  close(child: OpenChild, status: ChildStatus, reason: string | undefined, step: SimulatorStep): void {
    this.ledger.close(child, status, reason);
    if (!child.resting || this[child.side].remove(child) > 0) return;
    const queue = this.queues.get(child.side, child.price);
    if (queue) this.queues.remove(queue, step);
  }

  onTrade(step: SimulatorStep): void {
    if (this.settings.tradeMatching !== 'trades' || !this.calendar.isOpen(step.time)) return;
    const { tradePrice, tradeQuantity, tradeSide } = this.ticks;
    if (tradeSide <= 0) this.shareVolume(this.buy, tradePrice, tradeQuantity, step);
    if (tradeSide >= 0) this.shareVolume(this.sell, tradePrice, tradeQuantity, step);
  }

  onBook(step: SimulatorStep): void {
    const { book } = this;
    const isOpen = this.calendar.isOpen(step.time);
    if (isOpen && this.settings.tradeMatching === 'interval' && book.lastPrice > 0) {
      this.shareVolume(this.buy, book.lastPrice, this.ticks.intervalVolume, step);
      this.shareVolume(this.sell, book.lastPrice, this.ticks.intervalVolume, step);
    }
    // A wholly empty book is a gap in the feed. It says nothing of who has left a queue, or of fresh liquidity.
    if (book.depth('buy') + book.depth('sell') === 0) return;
    this.queues.revise(book, step);
    this.debts.revise(book, step);
    if (!isOpen) return;
    this.crossBook(this.buy, step);
    this.crossBook(this.sell, step);
  }

  /** What an arriving child could take. It stops at our own `blocker`, having met only the size queued ahead of it. */
  private walk(child: OpenChild, blocker: OpenChild | undefined): Match[] {
    const own = this[child.side];
    const { opposite } = own;
    const matches: Match[] = [];
    const depth = Math.min(this.book.depth(opposite), this.settings.depth);
    for (let level = 0, left = child.remaining; level < depth && left > 0; level++) {
      const price = this.book.price(opposite, level);
      if (!own.reaches(blocker ?? child, price)) break;
      const displayed = this.book.size(opposite, level);
      const size = price === blocker?.price ? Math.min(displayed, this.queues.ahead(blocker)) : displayed;
      const quantity = Math.min(left, wholeLots(this.debts.offered(opposite, price, size), this.lot));
      if (quantity > 0) matches.push({ price, quantity, liquidity: 'taker' });
      left -= quantity;
    }
    return matches;
  }

  private crossBook(own: RestingSide, step: SimulatorStep): void {
    let child = own.best();
    if (!child) return;
    const { opposite } = own;
    const depth = Math.min(this.book.depth(opposite), this.settings.depth);
    for (let level = 0; child && level < depth; child = own.best()) {
      const price = this.book.price(opposite, level);
      if (!own.reaches(child, price)) return;
      const offered = wholeLots(this.debts.offered(opposite, price, this.book.size(opposite, level)), this.lot);
      const quantity = Math.min(child.remaining, offered);
      if (quantity > 0) this.take(child, price, { price: child.price, quantity, liquidity: 'maker' }, step);
      if (quantity === offered) level++;
    }
  }

  private shareVolume(own: RestingSide, price: number, volume: number, step: SimulatorStep): void {
    if (volume <= 0) return;
    let used = 0;
    for (let child = own.best(); child && own.reaches(child, price); child = own.best()) {
      const excess = child.price === price ? Math.max(0, volume - this.queues.ahead(child)) : volume;
      const quantity = Math.min(child.remaining, wholeLots(this.tradeRatio.of(excess) - used, this.lot));
      if (quantity === 0) break;
      used += quantity;
      this.fill(child, { price: child.price, quantity, liquidity: 'maker' }, step);
    }
    this.queues.payDown(own.side, price, volume, step);
  }

  private take(child: OpenChild, levelPrice: number, match: Match, step: SimulatorStep): void {
    this.debts.take(this[child.side].opposite, levelPrice, match.quantity, step);
    this.fill(child, match, step);
  }

  private fill(child: OpenChild, match: Match, step: SimulatorStep): void {
    this.ledger.fill(child, match, step);
    if (child.remaining === 0) this.close(child, 'filled', undefined, step);
  }
}
