import {
  addTo,
  Decimal,
  decimalOf,
  differenceOf,
  settlementValueOf,
  shareOf,
  textOf,
  ZERO,
  type DecimalText,
  type Instrument,
  type Micros,
  type OpeningPosition,
  type Side,
} from '@tranche/contracts';
import { calendarOf } from '@tranche/market';
import type { PositionRow } from './stored';

const PRICE_DIGITS = 15;

/** The change in one leg's totals. A bust makes it negative, and a corrected price leaves its quantity at zero. */
export interface Trade {
  readonly side: Side;
  readonly quantity: Decimal;
  readonly value: Decimal;
  readonly fees: Decimal;
}

export function flatPosition({ venue, symbol }: Instrument): PositionRow {
  const money = { cost: '0', realized: '0', fees: '0', profitBeforeToday: '0' };
  return { kind: 'position', venue, symbol, quantity: '0', boughtToday: '0', ...money };
}

/** Spelt out, because it is made for each fill and a spread of a spread is several times slower. */
function copyOf(position: PositionRow): { -readonly [Field in keyof PositionRow]: PositionRow[Field] } {
  const { kind, venue, symbol, quantity, cost, realized, fees, mark, day, boughtToday, profitBeforeToday } = position;
  return { kind, venue, symbol, quantity, cost, realized, fees, mark, day, boughtToday, profitBeforeToday };
}

/** Adds an opening position to what is held already, since a setup may list several lots. */
export function withOpening(held: PositionRow, instrument: Instrument, lot: OpeningPosition): PositionRow {
  const { cost, ...rest } = held;
  const quantity = new Decimal(lot.quantity);
  if (cost === undefined || lot.averagePrice === undefined) {
    return { ...rest, quantity: quantity.plus(held.quantity).toFixed() };
  }
  const value = settlementValueOf(instrument, quantity.abs(), lot.averagePrice);
  const side = quantity.isNegative() ? 'sell' : 'buy';
  return { ...traded(held, instrument, { side, quantity: quantity.abs(), value, fees: ZERO }), boughtToday: '0' };
}

/** The price at which a quantity has this settlement value. */
export function priceOf(instrument: Instrument, quantity: Decimal, value: Decimal): Decimal {
  const units = quantity.abs().times(instrument.contractSize);
  return (instrument.inverse ? units.div(value) : value.div(units)).toSignificantDigits(PRICE_DIGITS);
}

/** An inverse contract is worth fewer coins as its price rises, so its sign is the other way round. */
function profitOf(instrument: Instrument, held: Decimal, cost: Decimal, value: Decimal): Decimal {
  return held.isNegative() === instrument.inverse ? value.minus(cost) : cost.minus(value);
}

export function unrealizedOf({ quantity, cost, mark }: PositionRow, instrument: Instrument): Decimal | undefined {
  if (quantity === '0') return ZERO;
  if (cost === undefined || mark === undefined) return undefined;
  const held = decimalOf(quantity);
  return profitOf(instrument, held, decimalOf(cost), settlementValueOf(instrument, held.abs(), mark));
}

/** Realised and unrealised, after fees. */
export function netProfitOf(position: PositionRow, instrument: Instrument): Decimal | undefined {
  return unrealizedOf(position, instrument)?.plus(decimalOf(position.realized)).minus(decimalOf(position.fees));
}

/** Net profit since the day began, in the quote currency so that instruments can be added up. */
export function dayProfitOf(position: PositionRow, instrument: Instrument): Decimal {
  if (position.mark === undefined) return ZERO;
  const profit = differenceOf(netProfitOf(position, instrument)!, position.profitBeforeToday);
  return instrument.inverse ? profit.times(position.mark) : profit;
}

/** The position at a time and a price; the same object if nothing changes. A new day starts from the last mark. */
export function marked(position: PositionRow, instrument: Instrument, time: Micros, price?: DecimalText): PositionRow {
  const mark = price ?? position.mark;
  if (mark === undefined) return position;
  const day = calendarOf(instrument.calendar).tradingDay(time);
  if (mark === position.mark && day === position.day) return position;
  const next = copyOf(position);
  next.mark ??= mark;
  next.cost ??= textOf(settlementValueOf(instrument, decimalOf(next.quantity).abs(), mark));
  if (day !== next.day) {
    next.day = day;
    next.boughtToday = '0';
    next.profitBeforeToday = textOf(netProfitOf(next, instrument)!);
  }
  next.mark = mark;
  return next;
}

/** Average cost. A trade that goes through zero closes the position and opens the other way with the rest. */
export function traded(position: PositionRow, instrument: Instrument, trade: Trade): PositionRow {
  if (trade.quantity.lte(ZERO)) return corrected(position, instrument, trade);
  const isBuy = trade.side === 'buy';
  const held = decimalOf(position.quantity);
  const cost = decimalOf(position.cost!);
  const next = copyOf(position);
  if (held.isZero() || held.isNegative() !== isBuy) next.cost = textOf(cost.plus(trade.value));
  else {
    const closed = Decimal.min(held.abs(), trade.quantity);
    const closedCost = shareOf(cost, closed, held.abs());
    const closedValue = shareOf(trade.value, closed, trade.quantity);
    next.realized = addTo(position.realized, profitOf(instrument, held, closedCost, closedValue));
    next.cost = textOf(cost.minus(closedCost).plus(trade.value).minus(closedValue));
  }
  if (isBuy) next.boughtToday = addTo(position.boughtToday, trade.quantity);
  next.quantity = textOf(isBuy ? held.plus(trade.quantity) : held.minus(trade.quantity));
  next.fees = addTo(position.fees, trade.fees);
  return next;
}

/** Takes a trade out of the cost where the position still holds it. Otherwise the difference is realised. */
function corrected(position: PositionRow, instrument: Instrument, { side, quantity, value, fees }: Trade): PositionRow {
  const direction = new Decimal(side === 'buy' ? 1 : -1);
  const boughtToday =
    side === 'buy' ? Decimal.max(0, quantity.plus(position.boughtToday)).toFixed() : position.boughtToday;
  const charged = { ...position, boughtToday, fees: fees.plus(position.fees).toFixed() };
  const left = direction.times(position.quantity).plus(quantity);
  const cost = value.plus(position.cost!);
  if (left.gt(0) && cost.gt(0)) return { ...charged, quantity: left.times(direction).toFixed(), cost: cost.toFixed() };
  if (quantity.isZero())
    return { ...charged, realized: profitOf(instrument, direction, value, ZERO).plus(position.realized).toFixed() };
  const opposite: Trade = {
    side: side === 'buy' ? 'sell' : 'buy',
    quantity: quantity.neg(),
    value: value.neg(),
    fees: ZERO,
  };
  return { ...traded(charged, instrument, opposite), boughtToday };
}
