import { Decimal, decimalOf, roundDownTo, roundUpTo, type Instrument, type Quote, type Side } from '@tranche/contracts';
import type { OrderRequest } from './request';
import { gridOf } from './sizing';

/** A quote with both sides that is not crossed. */
export interface Book extends Quote {
  readonly bid: Decimal;
  readonly ask: Decimal;
  readonly mid: Decimal;
}

export function isBook(quote: Quote | undefined): quote is Book {
  return quote?.bid !== undefined && quote.ask !== undefined && quote.bid.lte(quote.ask) && !quote.bid.isZero();
}

const bandFactors = new Map<number, Decimal>();

function bandFactor(percent: number): Decimal {
  if (!bandFactors.has(percent)) bandFactors.set(percent, new Decimal(percent).div(100).plus(1));
  return bandFactors.get(percent)!;
}

export interface Pricing extends Pick<OrderRequest, 'peg' | 'pegOffsetTicks' | 'postOnly' | 'limitPrice'> {
  /** Goes as far as the limit price and the band allow. */
  readonly atLimit?: boolean;
}

/** A price on the tick grid, within the limit and the band. Undefined if no such price is above zero. */
export function priceChild(
  instrument: Instrument,
  book: Book,
  side: Side,
  bandPercent: number,
  pricing: Pricing,
): Decimal | undefined {
  const { tick } = gridOf(instrument);
  const sign = side === 'buy' ? 1 : -1;
  const [passive, aggressive] = sign > 0 ? [roundDownTo, roundUpTo] : [roundUpTo, roundDownTo];
  const farSide = sign > 0 ? 'ask' : 'bid';
  const farTouch = aggressive(book[farSide], tick);
  const within = (price: Decimal, bound: Decimal): Decimal => (price.cmp(bound) === sign ? bound : price);

  const { peg = farSide, pegOffsetTicks, limitPrice } = pricing;
  let price = peg === farSide ? farTouch : passive(book[peg], tick);
  if (pegOffsetTicks) price = price.plus(tick.times(sign * pegOffsetTicks));
  if (price.lt(tick)) price = tick;
  const bandEdge = book.mid.times(bandFactor(sign * bandPercent));
  if (pricing.atLimit || price.cmp(bandEdge) === sign) price = passive(bandEdge, tick);
  if (pricing.postOnly) price = within(price, farTouch.minus(tick.times(sign)));
  if (limitPrice) price = within(price, passive(decimalOf(limitPrice), tick));
  return price.lt(tick) ? undefined : price;
}
