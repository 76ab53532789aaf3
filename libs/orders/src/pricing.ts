import { Decimal, roundDownTo, roundUpTo, type Instrument, type Quote, type Side } from '@tranche/contracts';
import type { OrderRequest } from './request';
import { gridOf } from './sizing';

/** A quote with both sides that is not crossed. */
export interface Book extends Quote {
  readonly bid: Decimal;
  readonly ask: Decimal;
}

export function isBook(quote: Quote | undefined): quote is Book {
  return quote?.bid !== undefined && quote.ask !== undefined && quote.bid.lte(quote.ask) && !quote.bid.isZero();
}

const HALF = new Decimal('0.5');

export function midOf({ bid, ask }: Book): Decimal {
  return bid.plus(ask).times(HALF);
}

export interface Pricing extends Pick<OrderRequest, 'peg' | 'pegOffsetTicks' | 'postOnly' | 'limitPrice'> {
  readonly side: Side;
  /** Goes as far as the limit price and the band allow. */
  readonly atLimit?: boolean;
  readonly bandPercent: number;
}

/** A price on the tick grid, within the limit and the band. Undefined if no such price is above zero. */
export function priceChild(instrument: Instrument, book: Book, pricing: Pricing): Decimal | undefined {
  const { tick } = gridOf(instrument);
  const sign = pricing.side === 'buy' ? 1 : -1;
  const [passive, aggressive] = sign > 0 ? [roundDownTo, roundUpTo] : [roundUpTo, roundDownTo];
  const farSide = sign > 0 ? 'ask' : 'bid';
  const farTouch = aggressive(book[farSide], tick);
  const bandEdge = (): Decimal =>
    passive(
      midOf(book)
        .times(100 + sign * pricing.bandPercent)
        .div(100),
      tick,
    );
  const within = (price: Decimal, bound: Decimal): Decimal => (price.cmp(bound) === sign ? bound : price);

  const { peg = farSide, pegOffsetTicks, limitPrice } = pricing;
  let price = peg === farSide ? farTouch : passive(peg === 'mid' ? midOf(book) : book[peg], tick);
  if (pegOffsetTicks) price = price.plus(tick.times(sign * pegOffsetTicks));
  price = pricing.atLimit ? bandEdge() : within(price.lt(tick) ? tick : price, bandEdge());
  if (pricing.postOnly) price = within(price, farTouch.minus(tick.times(sign)));
  if (limitPrice) price = within(price, passive(new Decimal(limitPrice), tick));
  return price.lt(tick) ? undefined : price;
}
