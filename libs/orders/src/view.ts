import { NO_FILLS, SECOND, toIso, type DecimalText, type Side } from '@tranche/contracts';
import { instrumentIn } from '@tranche/market';
import type { ArbitrageReport } from './algorithms/arbitrage-ledger';
import { childrenOf, isSettled, sideOf } from './order';
import type { CommandRecord, LegName, Order, OrderState, OrderStateName, Terms, WorkingChild } from './order';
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

type Costly = 'startTime' | 'endTime' | 'submittedAt' | 'endedAt' | 'remaining' | 'averagePrice' | 'tca';
type Figures = Pick<OrderView, Costly> & { readonly report: object | undefined };

/** Most steps change none of the figures, so they are kept with the immutable objects that they came from. */
const cache = new WeakMap<Terms, { readonly sources: readonly unknown[]; readonly figures: Figures }>();

/** Undefined for a submit that risk has refused or not yet answered. */
export function viewOf(state: OrderState, world: OrderWorld): OrderView | undefined {
  const order = state.context;
  if (order.admission) return undefined;
  const { request, terms, filled, arrival, endedAt } = order;
  const memory = world.algorithms.get(request.algo.type)?.report && order.memory;
  const sources = [filled, arrival, endedAt, memory, world.market.quote(request), world.market.traded(request)];
  const cached = cache.get(terms);
  const isCurrent = cached?.sources.every((source, index) => source === sources[index]);
  const figures = isCurrent ? cached!.figures : figuresOf(order, world);
  if (!isCurrent) cache.set(terms, { sources, figures });
  const view = assemble(state, figures);
  return figures.report ? Object.assign(view, figures.report) : view;
}

/** Field by field: every reply holds a view, and spreading this many would double the cost of a command. */
function assemble({ value, context: order }: OrderState, figures: Figures): OrderView {
  const { request, terms, lastCommand } = order;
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
    startTime: figures.startTime,
    endTime: figures.endTime,
    durationSeconds: (terms.endAt - terms.startAt) / SECOND,
    finishSeconds: request.finishSeconds,
    algo: request.algo,
    portfolio: request.portfolio,
    operator: request.operator,
    batchId: request.batchId,
    submittedAt: figures.submittedAt,
    endedAt: figures.endedAt,
    lastCommand: { type: lastCommand.type, time: toIso(lastCommand.at), operator: lastCommand.operator },
    filledQuantity: totals.filledQuantity,
    filledNotional: totals.filledNotional,
    remaining: figures.remaining,
    averagePrice: figures.averagePrice,
    fees: totals.fees,
    workingQuantity: workingQuantity(childrenOf(order, 'open')).toFixed(),
    workingChildren: order.children.map((child) => childViewOf(order, child)),
    childCount: order.childCount,
    tca: figures.tca,
  } satisfies OrderView & Record<keyof OrderRequest, unknown>;
}

function figuresOf(order: Readonly<Order>, world: OrderWorld): Figures {
  const { request, terms, endedAt, filled } = order;
  const instrument = instrumentIn(world.setup, request);
  return {
    startTime: toIso(terms.startAt),
    endTime: toIso(terms.endAt),
    submittedAt: toIso(order.submittedAt),
    endedAt: endedAt === undefined ? undefined : toIso(endedAt),
    remaining: remainingAmount(order).toFixed(),
    averagePrice: filled.open ? averagePriceOf(instrument, filled.open).toFixed() : null,
    tca: tcaOf(order, world, instrument),
    report: reportOf(order, world),
  };
}

function reportOf({ request: { algo }, memory }: Readonly<Order>, { algorithms }: OrderWorld): object | undefined {
  return memory === undefined ? undefined : algorithms.get(algo.type)?.report?.(algo, memory);
}

function childViewOf(order: Readonly<Order>, child: WorkingChild): ChildView {
  const { id, leg, price, quantity, filled = NO_FILLS, cancelling } = child;
  const { filledQuantity } = filled;
  return { id, leg, side: sideOf(order, leg), price, quantity, filledQuantity, cancelling: cancelling !== undefined };
}
