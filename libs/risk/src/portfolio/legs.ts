import {
  Decimal,
  decimalOf,
  notionalOf,
  ONE,
  roundUpTo,
  textOf,
  type DecimalText,
  type ExposureLeg,
  type Instrument,
} from '@tranche/contracts';
import type { CountedLeg } from './stored';

export function sameLeg(legs: readonly CountedLeg[], { venue, symbol, side }: CountedLeg): CountedLeg | undefined {
  return legs.find((leg) => leg.side === side && leg.symbol === symbol && leg.venue === venue);
}

export const isOpen = ({ openQuantity, openNotional = '0' }: CountedLeg): boolean =>
  openQuantity !== '0' || openNotional !== '0';

function withOpen(leg: CountedLeg, openQuantity: DecimalText, openNotional: DecimalText | undefined): CountedLeg {
  const { venue, symbol, side, closing, filledQuantity, filledValue, fees } = leg;
  return { venue, symbol, side, openQuantity, openNotional, closing, filledQuantity, filledValue, fees };
}

export const emptied = (leg: CountedLeg): CountedLeg => withOpen(leg, '0', '0');

/** Works out whichever of quantity and notional the order left open, where there is a price to do it with. */
export function counted(leg: ExposureLeg, instrument: Instrument, mid: Decimal | undefined): CountedLeg {
  const { price: ownPrice, openQuantity, openNotional } = leg;
  if (!isOpen(leg)) return emptied(leg);
  // A sell fills at the market however low its limit is, so a low limit must not make it look small.
  const price = ownPrice === undefined || (leg.side === 'sell' && mid?.gt(decimalOf(ownPrice))) ? mid : ownPrice;
  if (price === undefined && !instrument.inverse) return withOpen(leg, openQuantity, openNotional);
  if (openNotional === undefined) {
    return withOpen(leg, openQuantity, textOf(notionalOf(instrument, decimalOf(openQuantity), price ?? 0)));
  }
  if (ownPrice !== undefined) return withOpen(leg, openQuantity, openNotional);
  const quantity = decimalOf(openNotional).div(notionalOf(instrument, ONE, price ?? 0));
  return withOpen(leg, textOf(roundUpTo(quantity, decimalOf(instrument.lotSize))), openNotional);
}

/** True if the leg could fill more, or for more money, than was counted before. */
function grows(leg: CountedLeg, before: CountedLeg | undefined): boolean {
  if (leg.closing || !isOpen(leg)) return false;
  if (!before) return true;
  const size = (it: CountedLeg): Decimal => decimalOf(it.openQuantity).plus(it.filledQuantity);
  return size(leg).gt(size(before)) || decimalOf(leg.openNotional ?? 0).gt(before.openNotional ?? Infinity);
}

/** The leg with its new fills, and no more open than what is left of its last grant. */
export function withinGrant(leg: CountedLeg, before: CountedLeg | undefined): CountedLeg {
  if (!grows(leg, before)) return leg;
  if (!before) return emptied(leg);
  const granted = decimalOf(before.openQuantity);
  const left = Decimal.max(0, granted.plus(before.filledQuantity).minus(leg.filledQuantity));
  if (before.openNotional === undefined) return withOpen(leg, textOf(left), undefined);
  const notional = granted.isZero() ? before.openNotional : left.times(before.openNotional).div(granted).toDP(18);
  return withOpen(leg, textOf(left), notional.toString());
}
