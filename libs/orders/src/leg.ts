import { instrumentName, NO_FILLS, type Decimal, type FillTotals, type Instrument } from '@tranche/contracts';
import { cancelChildren } from './children';
import { tradableBook, waitForBook } from './gates';
import { childrenOf, sideOf, type LegName, type WorkingChild } from './order';
import { priceChild, type Pricing } from './pricing';
import { workingQuantity } from './sizing';
import type { Turn } from './turn';

/** `held`: a gate is shut, and the order will be woken when it may have opened. */
export type SendResult = 'sent' | 'held' | 'tooSmall';

/** One instrument and side of an order, as an algorithm sees it during one step. */
export abstract class Leg {
  #price: Decimal | undefined | null = null;

  constructor(
    protected readonly turn: Turn,
    protected readonly name: LegName,
  ) {}

  get instrument(): Instrument {
    return this.turn.instrument(this.name);
  }

  /** Those that are being cancelled are among them until the venue has closed them. */
  get children(): readonly WorkingChild[] {
    return childrenOf(this.turn.order, this.name);
  }

  get totals(): FillTotals {
    return this.turn.order.filled[this.name] ?? NO_FILLS;
  }

  get workingQuantity(): Decimal {
    return workingQuantity(this.children);
  }

  /** Where a child would go now. Undefined while the market allows none; the order is woken when that changes. */
  get price(): Decimal | undefined {
    if (this.#price === null) this.#price = this.priceBy(this.pricing());
    return this.#price;
  }

  /** Cancels the children that `which` picks, by default all. True while any child waits for its cancel. */
  cancel(which: (child: WorkingChild) => boolean = () => true): boolean {
    cancelChildren(this.turn, (child) => child.leg === this.name && which(child));
    return this.children.some((child) => child.cancelling);
  }

  /** Cancels the children whose peg has moved, and answers as `cancel` does. */
  cancelMoved(): boolean {
    const price = this.price?.toFixed();
    return this.cancel((child) => price !== undefined && child.price !== price);
  }

  protected pricing(): Pricing {
    return {};
  }

  protected priceBy(pricing: Pricing): Decimal | undefined {
    const { turn, instrument } = this;
    const book = tradableBook(turn, instrument);
    if (!book) return undefined;
    const side = sideOf(turn.order, this.name);
    const price = priceChild(instrument, book, side, turn.world.setup.risk.priceBandPercent, pricing);
    if (!price) waitForBook(turn, instrument, `a price of ${instrumentName(instrument)} that is above zero`);
    return price;
  }
}
