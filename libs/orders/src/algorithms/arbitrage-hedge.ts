import { decimalOf, differenceOf, roundDownTo, SECOND, type Decimal, type Micros } from '@tranche/contracts';
import type { OrderDesk } from '../desk';
import type { OffsetLeg } from '../offset-leg';
import { contractsFor, gridOf } from '../sizing';
import { averagePriceOf } from '../tca';
import { heldQuantity, type Ledger } from './arbitrage-ledger';

/** An open hedge is a bet on the price, so it follows the far touch this often. */
const CHASE_EVERY: Micros = SECOND;

/** Keeps the short future equal to the spot that is held. True while the two differ by enough to trade. */
export function keepHedged(desk: OrderDesk, ledger: Ledger): boolean {
  const [hedge, unhedge] = [desk.leg('hedge'), desk.leg('unhedge')];
  const future = hedge.instrument;
  const held = heldQuantity(ledger).times(decimalOf(desk.instrument.contractSize));
  const covered = future.inverse
    ? decimalOf(ledger.shortValue)
    : decimalOf(ledger.short).times(decimalOf(future.contractSize));
  const isUnderHedged = held.gt(covered);
  const [leg, opposite] = isUnderHedged ? [hedge, unhedge] : [unhedge, hedge];
  if (opposite.cancel()) return true;
  if (held.eq(covered)) return leg.cancel();

  const wanted = isUnderHedged
    ? toSell(desk, hedge, held.minus(covered))
    : toBuyBack(unhedge, ledger, held.div(covered));
  const { workingQuantity } = leg;
  if (workingQuantity.gt(wanted) && !future.inverse) return leg.cancel();
  const isDue = ({ sentAt }: { sentAt: Micros }): boolean => desk.time >= sentAt + CHASE_EVERY;
  if (leg.children.some(isDue) && leg.cancelMoved()) return true;
  const result = leg.send(wanted.minus(workingQuantity));
  const [oldest] = leg.children;
  if (oldest && leg.price) desk.wakeAt(desk.time + CHASE_EVERY - ((desk.time - oldest.sentAt) % CHASE_EVERY));
  return result !== 'tooSmall' || oldest !== undefined;
}

function toSell(desk: OrderDesk, hedge: OffsetLeg, units: Decimal): Decimal {
  // An inverse contract's size depends on the price. Without a book, the spot's cost says whether a hedge is due.
  const price = hedge.instrument.inverse ? (hedge.price ?? averagePriceOf(desk.instrument, desk.totals)) : 1;
  return contractsFor(hedge.instrument, units, price);
}

/** What stays short is rounded down: spot that is too small to sell must not keep a whole contract open. */
function toBuyBack(unhedge: OffsetLeg, { short }: Ledger, shareHeld: Decimal): Decimal {
  const stays = roundDownTo(shareHeld.times(short).toSignificantDigits(15), gridOf(unhedge.instrument).lot);
  return differenceOf(short, stays.lt(unhedge.minimum) ? '0' : stays);
}
