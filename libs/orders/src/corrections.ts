import { addTo, decimalOf, NO_FILLS, totalsBy, type Correction } from '@tranche/contracts';
import { noteFilled, noteWhatIsLeft } from './booking';
import { EXPOSURE_SLOT } from './exposure';
import { instrumentRefOf, isSettled, sideOf, type LegName, type Order } from './order';
import type { Turn } from './turn';

/** A venue numbers its corrections and sends all that may be missing, so one number tells the new from the repeated. */
export function bookCorrection(turn: Turn, { number, child, closing, change, filledQuantity }: Correction): void {
  const { order, step } = turn;
  const leg = legOf(order, child);
  if (number <= (order.corrected?.[leg] ?? 0)) return;
  order.corrected = { ...order.corrected, [leg]: number };
  if (isSettled(order) && !step.isSending(EXPOSURE_SLOT) && !turn.exposureChanged) order.counted = order.filled;
  const sum = order.filled[leg] ?? NO_FILLS;
  noteFilled(
    turn,
    leg,
    totalsBy((name) => addTo(sum[name], decimalOf(change[name]))),
  );
  if (leg === 'open') noteWhatIsLeft(turn, child);
  step.emit({
    type: 'child',
    child,
    status: closing.status,
    filledQuantity,
    closedAt: closing.time,
    reason: closing.reason,
  });
}

function legOf(order: Order, { venue, symbol, side }: Correction['child']): LegName {
  const legs: LegName[] = order.offsets?.hedgeIn ? ['open', 'close', 'hedge', 'unhedge'] : ['open', 'close'];
  return legs.find((leg) => {
    const instrument = instrumentRefOf(order, leg);
    return instrument.venue === venue && instrument.symbol === symbol && sideOf(order, leg) === side;
  })!;
}
