import {
  Decimal,
  decimalOf,
  differenceOf,
  NO_FILLS,
  portfolioAddress,
  roundDownTo,
  textOf,
  ZERO,
  type Exposure,
  type ExposureLeg,
} from '@tranche/contracts';
import { needsAllowance, reserve } from './allowance';
import { childrenOf, instrumentRefOf, isSettled, sideOf, type LegName, type Order } from './order';
import * as sizing from './sizing';
import type { Turn } from './turn';
import { midText } from './world';

export const EXPOSURE_SLOT = 'exposure';

export function askForGrant(turn: Turn): void {
  turn.order.ask = turn.order.exposureVersion + 1;
  turn.exposureChanged = true;
}

/** Tells the portfolio what the order has filled and may still fill. */
export function reportExposure(turn: Turn): void {
  const { order } = turn;
  const finished = isSettled(order);
  const open = openLeg(turn, finished);
  const exposure: Exposure = {
    type: 'exposure',
    orderId: order.request.id,
    version: ++order.exposureVersion,
    ask: order.ask,
    legs: order.offsets ? [open, ...offsetLegs(turn, open, finished)] : [open],
    counted: order.counted && countedLegs({ ...order, filled: order.counted }),
    finished,
  };
  turn.step.send(portfolioAddress(order.request.portfolio), EXPOSURE_SLOT, exposure);
}

function countedLegs(order: Order): ExposureLeg[] {
  return (Object.keys(order.filled) as LegName[]).map((leg) => legOf(order, leg, ZERO, undefined));
}

type Qualifiers = Pick<ExposureLeg, 'openNotional' | 'closing' | 'unsized'>;

function legOf(
  order: Order,
  leg: LegName,
  open: Decimal,
  price: string | undefined,
  { openNotional, closing, unsized }: Qualifiers = {},
): ExposureLeg {
  const { venue, symbol } = instrumentRefOf(order, leg);
  const { filledQuantity, filledValue, fees } = order.filled[leg] ?? NO_FILLS;
  const [side, openQuantity] = [sideOf(order, leg), textOf(open)];
  return {
    venue,
    symbol,
    side,
    openQuantity,
    openNotional,
    price,
    unsized,
    closing,
    filledQuantity,
    filledValue,
    fees,
  };
}

function openLeg(turn: Turn, finished: boolean): ExposureLeg {
  const { order, world } = turn;
  const terms = order.amendment?.terms ?? order.terms;
  const price = terms.limitPrice ?? midText(world, order.request);
  let open = finished ? ZERO : sizing.workingAmount(order, turn.instrument());
  if (!finished && order.endedAt === undefined) {
    const remaining = sizing.remainingAmount(order, terms.size);
    if (remaining.gt(open)) open = remaining;
  }
  if (!order.request.notional) return legOf(order, 'open', open, price);
  const needed = price && !finished ? sizing.quantityOf(order, turn.instrument(), open, price) : ZERO;
  const quantity = needsAllowance(turn) ? reserve(order, needed) : needed;
  return legOf(order, 'open', quantity, price, { openNotional: textOf(open) });
}

function offsetLegs(turn: Turn, open: ExposureLeg, finished: boolean): ExposureLeg[] {
  const { order, world } = turn;
  const filled = (leg: LegName): string => order.filled[leg]?.filledQuantity ?? '0';
  const closingLeg = (leg: LegName, opened: LegName, price: string | undefined): ExposureLeg =>
    legOf(order, leg, finished ? ZERO : differenceOf(filled(opened), filled(leg)), price, { closing: true });
  const close = closingLeg('close', 'open', open.price);
  if (!order.offsets?.hedgeIn) return [close];

  const mid = midText(world, order.offsets.hedgeIn);
  const price = mid ?? open.price;
  let toHedge = sizing.workingQuantity(childrenOf(order, 'hedge'));
  if (price && !finished) {
    const [spot, future] = [turn.instrument(), turn.instrument('hedge')];
    const toOpen = sizing.unitsPerContract(spot, open.price ?? price).times(decimalOf(open.openQuantity));
    const units = toOpen
      .plus(sizing.unitsOf(spot, order.filled.open))
      .minus(sizing.unitsOf(future, order.filled.hedge));
    toHedge = Decimal.max(toHedge, roundDownTo(sizing.contractsFor(future, units, price), sizing.gridOf(future).lot));
  }
  const hedge = legOf(order, 'hedge', toHedge, price, { unsized: (!price && !finished) || undefined });
  return [close, hedge, closingLeg('unhedge', 'hedge', price)];
}
