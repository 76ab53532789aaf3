import {
  NO_FILLS,
  SECOND,
  toIso,
  type DecimalText,
  type FillTotals,
  type Instrument,
  type Side,
} from '@tranche/contracts';
import { instrumentIn } from '@tranche/market';
import type { ArbitrageReport } from './algorithms/arbitrage-ledger';
import { childrenOf, isSettled, sideOf } from './order';
import type { CommandRecord, LegName, Order, OrderState, OrderStateName, WorkingChild } from './order';
import type { OrderRequest } from './request';
import { remainingAmount, workingQuantity } from './sizing';
import { averagePriceOf, tcaOf, type Tca } from './tca';
import type { OrderWorld } from './world';

export interface ChildView {
  readonly id: string;
  readonly leg: LegName;
  readonly side: Side;
  readonly price: DecimalText;
  readonly quantity: DecimalText;
  readonly filledQuantity: DecimalText;
  readonly cancelling: boolean;
}

/** An order as users see it: its request as amended, and how far it has come. */
export interface OrderView extends OrderRequest, Partial<ArbitrageReport> {
  readonly startTime: string;
  readonly endTime: string;
  readonly submittedAt: string;
  readonly filledQuantity: DecimalText;
  readonly filledNotional: DecimalText;
  /** In the order's unit. */
  readonly remaining: DecimalText;
  readonly averagePrice: DecimalText | null;
  readonly fees: DecimalText;
  readonly tca: Tca;
  readonly state: OrderStateName;
  /** It has ended and the venue has closed every child, so these figures are final. */
  readonly settled: boolean;
  /** Why it was paused or ended, unless an operator did it. */
  readonly reason?: string;
  readonly waitingFor?: string;
  readonly workingQuantity: DecimalText;
  readonly workingChildren: readonly ChildView[];
  readonly childCount: number;
  readonly lastCommand: { readonly type: CommandRecord['type']; readonly time: string; readonly operator?: string };
  readonly endedAt?: string;
  /** What a user's algorithm reports. */
  readonly details?: unknown;
}

/** Undefined for a submit that risk has refused or not yet answered. */
export function viewOf(state: OrderState, world: OrderWorld): OrderView | undefined {
  const { admission, request, memory } = state.context;
  if (admission) return undefined;
  const view = commonViewOf(state, world);
  const report =
    memory === undefined ? undefined : world.algorithms.get(request.algo.type)?.report?.(request.algo, memory);
  return report ? Object.assign(view, report) : view;
}

/** Field by field: every reply holds a view, and spreading this many would double the cost of a command. */
function commonViewOf({ value, context: order }: OrderState, world: OrderWorld): OrderView {
  const { request, terms, lastCommand, endedAt } = order;
  const instrument = instrumentIn(world.setup, request);
  const totals = order.filled.open ?? NO_FILLS;
  return {
    id: request.id,
    state: value,
    settled: isSettled(order),
    reason: order.reason,
    waitingFor: order.waitingFor,
    venue: request.venue,
    symbol: request.symbol,
    side: request.side,
    quantity: request.quantity && terms.size,
    notional: request.notional && terms.size,
    orderType: request.orderType,
    peg: request.peg,
    pegOffsetTicks: request.pegOffsetTicks,
    postOnly: request.postOnly,
    limitPrice: terms.limitPrice,
    startTime: toIso(terms.startAt),
    endTime: toIso(terms.endAt),
    durationSeconds: (terms.endAt - terms.startAt) / SECOND,
    finishSeconds: request.finishSeconds,
    algo: request.algo,
    portfolio: request.portfolio,
    operator: request.operator,
    batchId: request.batchId,
    submittedAt: toIso(order.submittedAt),
    endedAt: endedAt === undefined ? undefined : toIso(endedAt),
    lastCommand: { type: lastCommand.type, time: toIso(lastCommand.at), operator: lastCommand.operator },
    filledQuantity: totals.filledQuantity,
    filledNotional: totals.filledNotional,
    remaining: remainingAmount(order).toFixed(),
    averagePrice: order.filled.open ? averagePriceText(instrument, totals) : null,
    fees: totals.fees,
    workingQuantity: workingQuantity(childrenOf(order, 'open')).toFixed(),
    workingChildren: order.children.map((child) => childViewOf(order, child)),
    childCount: order.childCount,
    tca: tcaOf(order, world, instrument),
  } satisfies OrderView & Record<keyof OrderRequest, unknown>;
}

/** Its long division would be the dearest part of a view, and only a fill changes it. */
const averagePrices = new WeakMap<FillTotals, DecimalText>();

function averagePriceText(instrument: Instrument, totals: FillTotals): DecimalText {
  let text = averagePrices.get(totals);
  if (text === undefined) averagePrices.set(totals, (text = averagePriceOf(instrument, totals).toFixed()));
  return text;
}

function childViewOf(order: Readonly<Order>, child: WorkingChild): ChildView {
  const { id, leg, price, quantity, filled = NO_FILLS, cancelling } = child;
  const { filledQuantity } = filled;
  return { id, leg, side: sideOf(order, leg), price, quantity, filledQuantity, cancelling: cancelling !== undefined };
}
