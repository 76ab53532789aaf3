import {
  decimalOf,
  textOf,
  type Decimal,
  type DecimalText,
  type DecimalValue,
  type InstrumentRef,
  type TimeInForce,
  type Trigger,
} from '@tranche/contracts';
import { MAX_NOTE_LENGTH } from './limits';

// An algorithm may be untyped JavaScript. What it hands over is stored, and a record that cannot be written stops a shard.

export function noteOf(said: unknown): string {
  return String(said).slice(0, MAX_NOTE_LENGTH);
}

export function finiteDecimal(value: DecimalValue, attempt = 'send a child of size'): Decimal {
  const decimal = decimalOf(value);
  if (!decimal.isFinite()) throw new RangeError(`cannot ${attempt} ${decimal.toString()}`);
  return decimal;
}

export function checkTimeInForce(given: TimeInForce): void {
  if (given !== 'gtc' && given !== 'ioc' && given !== 'fok')
    throw new RangeError('timeInForce must be "gtc", "ioc" or "fok"');
}

const referenceOf = ({ venue, symbol }: InstrumentRef): InstrumentRef => ({ venue, symbol });
const levelOf = (level: DecimalValue): DecimalText => textOf(finiteDecimal(level, 'wait for a level of'));

/** A copy that holds nothing but the trigger's own fields, as JSON gives them back. */
export function storedTrigger(given: Trigger): Trigger {
  switch (given.on) {
    case 'book':
      return { on: 'book', instrument: referenceOf(given.instrument) };
    case 'volume':
      return { on: 'volume', instrument: referenceOf(given.instrument), atLeast: levelOf(given.atLeast) };
    case 'basis':
      return {
        on: 'basis',
        spot: referenceOf(given.spot),
        future: referenceOf(given.future),
        atLeast: given.atLeast === undefined ? undefined : levelOf(given.atLeast),
        atMost: given.atMost === undefined ? undefined : levelOf(given.atMost),
      };
    default:
      throw new RangeError('a trigger must be on "book", "volume" or "basis"');
  }
}
