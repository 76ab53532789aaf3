import { decimalOf, differenceOf, seconds, type Decimal, type Micros } from '@tranche/contracts';
import type { OrderDesk } from '../desk';
import { secondsSchema } from '../request';

// What algorithms that work to a clock have in common.

export const repriceSecondsSchema = secondsSchema.default(5);

/** Sleeps until the next slice. A child that an amendment took away meanwhile is sent again on the new terms. */
export function awaitSlice(desk: OrderDesk, at: Micros, ceiling: () => Decimal | undefined): void {
  const { displaced } = desk;
  if (displaced) desk.send(displaced, { ceiling: ceiling() });
  desk.wakeAt(at);
}

/** At `at`, re-prices the children whose peg has moved and sends what is unsent. Returns when to do so again. */
export function sweep(desk: OrderDesk, at: Micros, everySeconds: number, ceiling: () => Decimal | undefined): Micros {
  if (desk.time < at) {
    awaitSlice(desk, at, ceiling);
    return at;
  }
  if (desk.cancelMoved() || !desk.price) return at;
  if (desk.send(desk.unsent, { ceiling: ceiling() }) === 'held' && desk.children.length === 0) return at;
  const next = desk.calendar.addTradingTime(desk.time, seconds(everySeconds));
  desk.wakeAt(next);
  return next;
}

/** The amount that may still be sent before filled plus working passes `rate` of the market's volume. */
export function roomUnder(desk: OrderDesk, rate: string): Decimal {
  const allowed = desk.marketVolume.times(decimalOf(rate));
  return desk.amountOf(differenceOf(allowed, desk.totals.filledQuantity).minus(desk.workingQuantity));
}
