import {
  Decimal,
  instrumentName,
  notionalOf,
  type DecimalText,
  type Instrument,
  type Micros,
  type PortfolioLimits,
} from '@tranche/contracts';
import type { OpenTotals } from './open-totals';
import type { Positions } from './positions';
import type { Prices } from './prices';
import type { CountedLeg } from './stored';

/** The portfolio as it would be if an ask were granted. */
export interface Outlook {
  readonly prices: Prices;
  readonly positions: Positions;
  readonly open: OpenTotals;
}

interface Question extends Outlook {
  readonly leg: CountedLeg;
  readonly instrument: Instrument;
  readonly limits: PortfolioLimits;
  readonly time: Micros;
}

type LimitName = keyof PortfolioLimits;

/** The position on the leg's own side if every live order on that side filled, and none on the other. */
function worstPosition({ prices, positions, open }: Outlook, leg: CountedLeg): Decimal {
  const instrument = prices.instrument(leg);
  const { quantity } = positions.stored(instrument);
  const pending = open.quantity(instrument, leg.side);
  return leg.side === 'buy' ? pending.plus(quantity) : pending.minus(quantity);
}

/** A leg sized in notional has no quantity until it has a price. */
const lacksQuantity = (leg: CountedLeg): boolean => leg.openQuantity === '0';

/** False only if the leg, with every other live order on its side, cannot take the position through zero. */
export function addsRisk(outlook: Outlook, leg: CountedLeg): boolean {
  return !leg.closing && (lacksQuantity(leg) || worstPosition(outlook, leg).gt(0));
}

/** The reason to refuse a leg, or undefined. */
export function breachOf(outlook: Outlook, leg: CountedLeg, limits: PortfolioLimits, time: Micros): string | undefined {
  const { prices, positions, open } = outlook;
  const question = { prices, positions, open, leg, instrument: prices.instrument(leg), limits, time };
  const breach = orderNotional(question) ?? sellable(question);
  if (breach || Object.keys(limits).length === 0 || !addsRisk(outlook, leg)) return breach;
  return positionNotional(question) ?? openNotional(question) ?? markable(question);
}

/** Rounded up, so that an amount that is over a limit never prints as equal to it. */
export const money = (amount: Decimal): DecimalText => amount.toDecimalPlaces(8, Decimal.ROUND_UP).toFixed();

function over(name: LimitName, limit: DecimalText, what: string, value: Decimal): string | undefined {
  return value.gt(limit) ? `${name} is ${limit}, and ${what} would be ${money(value)}` : undefined;
}

function needsPrice(rule: string, instrument: Instrument): string {
  return `${rule}, which cannot be checked: ${instrumentName(instrument)} has no price yet`;
}

function orderNotional({ leg, instrument, limits: { maxOrderNotional: limit } }: Question): string | undefined {
  if (limit === undefined) return undefined;
  if (leg.openNotional === undefined) return needsPrice(`maxOrderNotional is ${limit}`, instrument);
  const filled = instrument.inverse ? notionalOf(instrument, new Decimal(leg.filledQuantity), 0) : leg.filledValue;
  return over('maxOrderNotional', limit, "the order's notional", new Decimal(leg.openNotional).plus(filled));
}

function sellable({ leg, instrument, positions, open, time }: Question): string | undefined {
  if (leg.side === 'buy' || (instrument.shortable && instrument.settlementDays === 0)) return undefined;
  const { quantity, boughtToday } = positions.at(instrument, time);
  const held = Decimal.max(0, quantity);
  const unsettled = Decimal.min(held, instrument.settlementDays === 1 ? boughtToday : 0);
  if (instrument.shortable && unsettled.isZero()) return undefined;
  const name = instrumentName(instrument);
  const selling = open.quantity(instrument, 'sell');
  const isShort = !instrument.shortable && selling.gt(held);
  const rule = isShort || unsettled.isZero() ? `shortable is false for ${name}` : `settlementDays is 1 for ${name}`;
  if (lacksQuantity(leg)) return needsPrice(rule, instrument);
  if (selling.lte(held.minus(unsettled))) return undefined;
  const holding = isShort ? `${held} held` : `${held} held, of which ${unsettled} were bought today`;
  return `${rule}, and live orders would sell ${selling} with ${holding}`;
}

function positionNotional(question: Question): string | undefined {
  const { leg, instrument, prices } = question;
  const limit = question.limits.maxPositionNotional;
  if (limit === undefined) return undefined;
  if (leg.openNotional === undefined || lacksQuantity(leg)) {
    return needsPrice(`maxPositionNotional is ${limit}`, instrument);
  }
  const worst = worstPosition(question, leg);
  const mid = prices.mid(instrument);
  const value = mid ? notionalOf(instrument, worst, mid) : worst.times(leg.openNotional).div(leg.openQuantity);
  return over('maxPositionNotional', limit, `the position in ${instrumentName(instrument)} with live orders`, value);
}

function openNotional({ open, limits: { maxOpenNotional: limit } }: Question): string | undefined {
  if (limit === undefined) return undefined;
  const { total, lacksPrice } = open.notional();
  if (lacksPrice) return needsPrice(`maxOpenNotional is ${limit}`, lacksPrice);
  return over('maxOpenNotional', limit, 'the open notional', total);
}

function markable({ positions, limits: { maxDailyLoss: limit } }: Question): string | undefined {
  const [unmarked] = positions.unmarked;
  return limit !== undefined && unmarked ? needsPrice(`maxDailyLoss is ${limit}`, unmarked) : undefined;
}
