import {
  Decimal,
  decimalOf,
  differenceOf,
  NO_FILLS,
  notionalOf,
  ONE,
  roundDownTo,
  roundUpTo,
  ZERO,
  type DecimalText,
  type DecimalValue,
  type FillTotals,
  type Instrument,
} from '@tranche/contracts';
import type { Order, WorkingChild } from './order';

// An "amount" is in the order's own unit: a quantity, or a notional.

type Sized = Readonly<Pick<Order, 'request'>>;

interface Grid {
  readonly tick: Decimal;
  readonly lot: Decimal;
  readonly leastQuantity: Decimal;
}

const grids = new WeakMap<Instrument, Grid>();

export function gridOf(instrument: Instrument): Grid {
  let grid = grids.get(instrument);
  if (!grid) {
    const lot = new Decimal(instrument.lotSize);
    const leastQuantity = Decimal.max(lot, roundUpTo(new Decimal(instrument.minQuantity), lot));
    grids.set(instrument, (grid = { tick: new Decimal(instrument.tickSize), lot, leastQuantity }));
  }
  return grid;
}

/** The smallest child that the venue takes. Without a price, `minNotional` cannot be counted. */
export function minimumQuantity(instrument: Instrument, price: DecimalValue | undefined): Decimal {
  const { lot, leastQuantity } = gridOf(instrument);
  if (instrument.minNotional === '0' || price === undefined) return leastQuantity;
  const byNotional = decimalOf(instrument.minNotional).div(notionalOf(instrument, ONE, price));
  return Decimal.max(leastQuantity, roundUpTo(byNotional, lot));
}

export function amountOf(order: Sized, instrument: Instrument, quantity: Decimal, price: DecimalValue): Decimal {
  return order.request.notional ? notionalOf(instrument, quantity, price) : quantity;
}

/** Rounded down to the lot. */
export function quantityOf(order: Sized, instrument: Instrument, amount: Decimal, price: DecimalValue): Decimal {
  const quantity = order.request.notional ? amount.div(notionalOf(instrument, ONE, price)) : amount;
  return roundDownTo(quantity, gridOf(instrument).lot);
}

/** The smallest child as an amount. */
export function minimumAmount(order: Sized, instrument: Instrument, price: DecimalValue | undefined): Decimal {
  if (price !== undefined) return amountOf(order, instrument, minimumQuantity(instrument, price), price);
  return order.request.notional ? decimalOf(instrument.minNotional) : minimumQuantity(instrument, price);
}

export function filledAmount({ request, filled }: Readonly<Order>): DecimalText {
  return (request.notional ? filled.open?.filledNotional : filled.open?.filledQuantity) ?? '0';
}

let latest = { size: '0', filled: '0', remaining: ZERO };

/** A step asks for this several times over, so the latest answer is kept. */
export function remainingAmount(order: Readonly<Order>, size: DecimalText = order.terms.size): Decimal {
  const filled = filledAmount(order);
  if (size !== latest.size || filled !== latest.filled) {
    latest = { size, filled, remaining: atLeastZero(differenceOf(size, filled)) };
  }
  return latest.remaining;
}

export function unfilledQuantity({ quantity, filled }: WorkingChild): Decimal {
  return differenceOf(quantity, filled?.filledQuantity ?? '0');
}

export function workingQuantity(children: readonly WorkingChild[]): Decimal {
  return children.reduce((sum, child) => sum.plus(unfilledQuantity(child)), ZERO);
}

/** Children that are being cancelled count until the venue has closed them. */
export function workingAmount(order: Readonly<Order>, instrument: Instrument): Decimal {
  let sum = ZERO;
  for (const child of order.children) {
    if (child.leg === 'open') sum = sum.plus(amountOf(order, instrument, unfilledQuantity(child), child.price));
  }
  return sum;
}

export function atLeastZero(value: Decimal): Decimal {
  return value.isNegative() ? ZERO : value;
}

export function lesserOf(one: Decimal, other: Decimal | undefined): Decimal {
  return other?.lt(one) ? other : one;
}

/**
 * The child to send for `wanted` out of `available`, or undefined if it would be under the minimum. A tail that could
 * never be sent joins it; where that would pass `ceiling`, the child shrinks to leave a tail that can.
 */
export function fitChild(
  wanted: Decimal,
  available: Decimal,
  minimum: Decimal,
  ceiling?: Decimal,
): Decimal | undefined {
  let quantity = lesserOf(lesserOf(wanted, available), ceiling);
  if (quantity.lt(minimum)) return undefined;
  if (available.minus(quantity).gte(minimum)) return quantity;
  quantity = ceiling?.lt(available) ? available.minus(minimum) : available;
  return quantity.lt(minimum) ? undefined : quantity;
}

/** How much of the underlying asset has been filled. */
export function unitsOf(instrument: Instrument, totals: FillTotals = NO_FILLS): Decimal {
  if (instrument.inverse) return decimalOf(totals.filledValue);
  return decimalOf(totals.filledQuantity).times(decimalOf(instrument.contractSize));
}

/** How much of the underlying asset one unit of an instrument stands for. */
export function unitsPerContract(instrument: Instrument, price: DecimalValue): Decimal {
  const size = decimalOf(instrument.contractSize);
  return instrument.inverse ? size.div(price) : size;
}

/** The quantity of an instrument that stands for so much of the underlying asset. */
export function contractsFor(instrument: Instrument, units: Decimal, price: DecimalValue): Decimal {
  const size = instrument.inverse ? units.times(price) : units;
  return instrument.contractSize === '1' ? size : size.div(decimalOf(instrument.contractSize));
}
