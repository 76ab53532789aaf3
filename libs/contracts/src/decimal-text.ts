import { Decimal, ZERO, type DecimalText, type DecimalValue } from './numbers';

// Actors store and send decimals as text, and what one step prints the next reads back. Parsing costs twice as much as
// the arithmetic, so the latest spellings are kept with their values, which are immutable.

const MOST_REMEMBERED = 512;
const remembered = new Map<string, Decimal>();

function remember(text: string, value: Decimal): Decimal {
  if (remembered.size === MOST_REMEMBERED) remembered.clear();
  remembered.set(text, value);
  return value;
}

/** A user's own decimal.js passes `instanceof`, but would round what is worked out from it to its own precision. */
const isOurs = (value: DecimalValue): value is Decimal => value.constructor === Decimal;

export function decimalOf(value: DecimalValue): Decimal {
  if (typeof value !== 'string') return isOurs(value) ? value : new Decimal(value);
  return value === '0' ? ZERO : (remembered.get(value) ?? remember(value, new Decimal(value)));
}

export function textOf(value: Decimal): DecimalText {
  if (value.isZero()) return '0';
  const text = value.toFixed();
  if (isOurs(value)) remember(text, value);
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
