import { Decimal, ZERO, type DecimalText, type DecimalValue } from './numbers';
import { Recent } from './recent';

// Actors store and send decimals as text, and what one step prints the next reads back. Parsing costs twice as much as
// the arithmetic, so the latest spellings are kept with their values, which are immutable.
const parsed = new Recent((text: string) => new Decimal(text));

/** A user's own decimal.js passes `instanceof`, but would round what is worked out from it to its own precision. */
const isOurs = (value: DecimalValue): value is Decimal => value instanceof Decimal && value.constructor === Decimal;

export function decimalOf(value: DecimalValue): Decimal {
  if (typeof value !== 'string') return isOurs(value) ? value : new Decimal(value);
  return value === '0' ? ZERO : parsed.get(value);
}

export function textOf(value: Decimal): DecimalText {
  if (value.isZero()) return '0';
  const text = value.toFixed();
  if (isOurs(value)) parsed.set(text, value);
  return text;
}

export function addTo(total: DecimalText, change: Decimal | DecimalText): DecimalText {
  if (total === '0') return typeof change === 'string' ? change : textOf(change);
  const amount = decimalOf(change);
  return amount.isZero() ? total : textOf(amount.plus(decimalOf(total)));
}

export function differenceOf(one: Decimal | DecimalText, other: Decimal | DecimalText): Decimal {
  return other === '0' ? decimalOf(one) : decimalOf(one).minus(decimalOf(other));
}

const SHARE_DECIMALS = 18;

/** The one inexact step in a cost. Leave what it rounds off in the amount, and a closed position's profit is exact. */
export function shareOf(amount: Decimal | DecimalText, part: Decimal, whole: Decimal | DecimalText): Decimal {
  const [value, all] = [decimalOf(amount), decimalOf(whole)];
  return part.eq(all) ? value : value.times(part).div(all).toDecimalPlaces(SHARE_DECIMALS);
}
