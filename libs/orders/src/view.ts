import { SECOND, toIso, type DecimalText, type Side } from '@tranche/contracts';
import type { ArbitrageReport } from './algorithms/arbitrage-ledger';
import { childrenOf, isSettled, NO_FILLS, sideOf } from './order';
import type { CommandRecord, LegName, Order, OrderState, OrderStateName, Terms, WorkingChild } from './order';
import type { OrderRequest } from './request';
import { remainingAmount, workingQuantity } from './sizing';
import { averagePriceOf, tcaOf, type Tca } from './tca';
import { instrumentIn, type OrderWorld } from './world';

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

type Progress = 'state' | 'settled' | 'workingQuantity' | 'workingChildren' | 'childCount' | 'lastCommand';
type Figures = Omit<OrderView, Progress>;

/** Most steps change none of the figures, so they are kept with the immutable objects that they came from. */
const cache = new WeakMap<Terms, { readonly sources: readonly unknown[]; readonly figures: Figures }>();

/** Undefined for a submit that risk has refused or not yet answered. */
export function viewOf({ value, context: order }: OrderState, world: OrderWorld): OrderView | undefined {
  if (order.admission) return undefined;
  const { type, at, operator } = order.lastCommand;
  return {
    ...cachedFigures(order, world),
    state: value,
    settled: isSettled(order),
    reason: order.reason,
    waitingFor: order.waitingFor,
    workingQuantity: workingQuantity(childrenOf(order, 'open')).toFixed(),
    workingChildren: order.children.map((child) => childViewOf(order, child)),
    childCount: order.childCount,
    lastCommand: { type, time: toIso(at), operator },
  };
}

function cachedFigures(order: Readonly<Order>, world: OrderWorld): Figures {
  const { request, terms, filled, arrival, endedAt } = order;
  const memory = world.algorithms.get(request.algo.type)?.report && order.memory;
  const sources = [filled, arrival, endedAt, memory, world.market.quote(request), world.market.traded(request)];
  const cached = cache.get(terms);
  if (cached?.sources.every((source, index) => source === sources[index])) return cached.figures;
  const figures = figuresOf(order, world);
  cache.set(terms, { sources, figures });
  return figures;
}

function figuresOf(order: Readonly<Order>, world: OrderWorld): Figures {
  const { request, terms, endedAt } = order;
  const instrument = instrumentIn(world.setup, request);
  const totals = order.filled.open ?? NO_FILLS;
  return {
    ...request,
    [request.notional ? 'notional' : 'quantity']: terms.size,
    limitPrice: terms.limitPrice,
    startTime: toIso(terms.startAt),
    endTime: toIso(terms.endAt),
    durationSeconds: (terms.endAt - terms.startAt) / SECOND,
    submittedAt: toIso(order.submittedAt),
    endedAt: endedAt === undefined ? undefined : toIso(endedAt),
    filledQuantity: totals.filledQuantity,
    filledNotional: totals.filledNotional,
    remaining: remainingAmount(order).toFixed(),
    averagePrice: totals.filledQuantity === '0' ? null : averagePriceOf(instrument, totals).toFixed(),
    fees: totals.fees,
    tca: tcaOf(order, world, instrument),
    ...reportOf(order, world),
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
