import { Decimal, notionalOf, roundUpTo, type ExposureLeg, type Instrument } from '@tranche/contracts';
import type { Trade } from './position';
import type { CountedLeg } from './stored';

export function sameLeg(legs: readonly CountedLeg[], { venue, symbol, side }: CountedLeg): CountedLeg | undefined {
  return legs.find((leg) => leg.side === side && leg.symbol === symbol && leg.venue === venue);
}

export const isOpen = ({ openQuantity, openNotional = '0' }: CountedLeg): boolean =>
  openQuantity !== '0' || openNotional !== '0';

export const emptied = (leg: CountedLeg): CountedLeg => ({ ...leg, openQuantity: '0', openNotional: '0' });

/** Works out whichever of quantity and notional the order left open, where there is a price to do it with. */
export function counted(given: ExposureLeg, instrument: Instrument, mid: Decimal | undefined): CountedLeg {
  const { price: ownPrice, ...leg } = given;
  if (!isOpen(leg)) return emptied(leg);
  // A sell fills at the market however low its limit is, so a low limit must not make it look small.
  const price = mid && ownPrice && leg.side === 'sell' ? Decimal.max(mid, ownPrice) : (ownPrice ?? mid);
  if (price === undefined && !instrument.inverse) return leg;
  if (leg.openNotional === undefined) {
    return { ...leg, openNotional: notionalOf(instrument, new Decimal(leg.openQuantity), price ?? 0).toFixed() };
  }
  if (ownPrice !== undefined) return leg;
  const quantity = new Decimal(leg.openNotional).div(notionalOf(instrument, new Decimal(1), price ?? 0));
  return { ...leg, openQuantity: roundUpTo(quantity, instrument.lotSize).toFixed() };
}

/** True if the leg could fill more, or for more money, than was counted before. */
function grows(leg: CountedLeg, before: CountedLeg | undefined): boolean {
  if (leg.closing || !isOpen(leg)) return false;
  if (!before) return true;
  const size = (it: CountedLeg): Decimal => new Decimal(it.openQuantity).plus(it.filledQuantity);
  return size(leg).gt(size(before)) || new Decimal(leg.openNotional ?? 0).gt(before.openNotional ?? Infinity);
}

/** The leg with its new fills, and no more open than what is left of its last grant. */
export function withinGrant(leg: CountedLeg, before: CountedLeg | undefined): CountedLeg {
  if (!grows(leg, before)) return leg;
  if (!before) return emptied(leg);
  const granted = new Decimal(before.openQuantity);
  const left = Decimal.max(0, granted.plus(before.filledQuantity).minus(leg.filledQuantity));
  const { openNotional: _asked, ...rest } = leg;
  if (before.openNotional === undefined) return { ...rest, openQuantity: left.toFixed() };
  const notional = granted.isZero() ? before.openNotional : left.times(before.openNotional).div(granted).toDP(18);
  return { ...rest, openQuantity: left.toFixed(), openNotional: notional.toString() };
}

/** What has filled since `before`, if anything. */
export function tradeSince(leg: CountedLeg, before: CountedLeg | undefined): Trade | undefined {
  const { filledQuantity = '0', filledValue = '0', fees = '0' } = before ?? {};
  if (leg.filledQuantity === filledQuantity && leg.filledValue === filledValue && leg.fees === fees) return undefined;
  return {
    side: leg.side,
    quantity: new Decimal(leg.filledQuantity).minus(filledQuantity),
    value: new Decimal(leg.filledValue).minus(filledValue),
    fees: new Decimal(leg.fees).minus(fees),
  };
}
