import { differenceOf, type Exposure, type ExposureLeg } from '@tranche/contracts';
import { counted, emptied, sameLeg } from './legs';
import type { Outlook } from './limit-checks';
import type { Trade } from './position';
import type { CountedLeg, PortfolioStep } from './stored';

/** Books what has filled since the order's last message, and gives its legs as they would be counted. */
export function takeFills(
  { prices, positions }: Outlook,
  exposure: Exposure,
  earlier: readonly CountedLeg[],
  step: PortfolioStep,
): CountedLeg[] {
  const count = (leg: ExposureLeg): CountedLeg => {
    const instrument = prices.instrument(leg);
    const sized = leg.unsized ? { ...leg, openNotional: count(exposure.legs[0]!).openNotional } : leg;
    return counted(sized, instrument, prices.mid(instrument));
  };
  const book = (leg: CountedLeg): void => {
    const trade = tradeSince(leg, sameLeg(earlier, leg));
    if (trade) positions.trade(prices.instrument(leg), trade, step);
  };
  const legs = exposure.legs.map(count);
  // One message can bring both ends of a round trip.
  for (const leg of legs) if (!leg.closing) book(leg);
  for (const leg of legs) if (leg.closing) book(leg);
  const dropped = earlier.filter((leg) => leg.filledQuantity !== '0' && !sameLeg(legs, leg));
  return dropped.length > 0 ? [...legs, ...dropped.map(emptied)] : legs;
}

/** What has filled since `before`, if anything. */
function tradeSince(leg: CountedLeg, before: CountedLeg | undefined): Trade | undefined {
  const { filledQuantity = '0', filledValue = '0', fees = '0' } = before ?? {};
  if (leg.filledQuantity === filledQuantity && leg.filledValue === filledValue && leg.fees === fees) return undefined;
  return {
    side: leg.side,
    quantity: differenceOf(leg.filledQuantity, filledQuantity),
    value: differenceOf(leg.filledValue, filledValue),
    fees: differenceOf(leg.fees, fees),
  };
}
