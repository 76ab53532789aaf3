import type {
  DecimalText,
  FillTotals,
  InstrumentRef,
  Micros,
  Problem,
  Side,
  TimeInForce,
  Trigger,
} from '@tranche/contracts';
import type { OrderRequest } from './request';

export const ORDER_STATES = ['Init', 'Placing', 'Pause', 'Placed', 'TimedOut', 'Terminate'] as const;
export type OrderStateName = (typeof ORDER_STATES)[number];

/** `open` works the order's size and `close` undoes it; `hedge` offsets it in another instrument until `unhedge`. */
export type LegName = 'open' | OffsetLegName;
export type OffsetLegName = 'close' | 'hedge' | 'unhedge';

export interface WorkingChild {
  readonly id: string;
  readonly leg: LegName;
  readonly price: DecimalText;
  readonly quantity: DecimalText;
  readonly timeInForce: TimeInForce;
  readonly sentAt: Micros;
  readonly expiresAt?: Micros;
  readonly generation: number;
  /** Of the last report that counted. */
  readonly version: number;
  readonly filled?: FillTotals;
  readonly pollAt: Micros;
  /** Set from the cancel request until the venue closes the child. `amend` means that it should be replaced. */
  readonly cancelling?: 'cancel' | 'amend';
  readonly cancelRejected?: boolean;
}

/** What an amendment can change, and what follows from it. */
export interface Terms {
  /** In the request's unit: quantity or notional. */
  readonly size: DecimalText;
  readonly limitPrice?: DecimalText;
  readonly startAt: Micros;
  readonly endAt: Micros;
  readonly finishAt?: Micros;
}

export interface CommandRecord {
  readonly type: 'submit' | 'pause' | 'resume' | 'terminate' | 'amend' | 'kill';
  readonly at: Micros;
  readonly operator?: string;
}

/** The market at an order's start or end. */
export interface Mark {
  readonly mid?: DecimalText;
  readonly volume?: DecimalText;
  readonly turnover?: number;
}

/** Left by a child that the venue ended unfilled. */
export interface Setback {
  readonly reason: string;
  /** In a row. */
  readonly rejects: number;
  readonly at: Micros;
}

/** The quantity, filled part included, that a notional sell may sell of a holding. */
export interface Allowance {
  readonly granted: DecimalText;
  /** `alone`: the ask is for no submit or amendment. */
  readonly asked?: { readonly ask: number; readonly quantity: DecimalText; readonly alone?: true };
  /** Why there is no more. A resume asks again. */
  readonly refused?: string;
}

/** The chart's context. A step changes a shallow copy, so what the fields point to is replaced, never changed. */
export interface Order {
  request: OrderRequest;
  terms: Terms;
  submittedAt: Micros;
  generation: number;
  /** Absent once risk has granted the order. Until then users do not see it. */
  admission?: 'pending' | 'refused';
  submitKey?: string;
  warnings?: readonly string[];
  lastCommand: CommandRecord;
  /** Why it was paused or ended, unless an operator did it. */
  reason?: string;
  /** Its algorithm threw, and is not called until the order is resumed. */
  faulted?: boolean;
  endedAt?: Micros;

  childCount: number;
  children: readonly WorkingChild[];
  filled: Readonly<Partial<Record<LegName, FillTotals>>>;
  /** The number of the last correction that was booked. */
  corrected?: Readonly<Partial<Record<LegName, number>>>;
  /** Set once a settled order is corrected: what its portfolio has surely counted. */
  counted?: Order['filled'];
  /** What is left of the size is under the minimum, or its algorithm has no use for it. */
  exhausted?: boolean;
  /** The unfilled part of children that an amendment cancelled. */
  displaced?: DecimalText;
  setbacks?: Readonly<Partial<Record<LegName, Setback>>>;
  /** The children of the last second, as counts with the time of the latest in each. */
  pace?: readonly (readonly [at: Micros, count: number])[];

  /** Present if the algorithm closes or hedges what it opens. */
  offsets?: { readonly hedgeIn?: InstrumentRef };
  /** What it still has to close or hedge, in words. */
  holding?: string;
  keepsPosition?: boolean;
  lastFillAt?: Micros;

  memory?: unknown;
  wakeAt?: Micros;
  triggers?: readonly Trigger[];
  waitingFor?: string;

  exposureVersion: number;
  /** The exposure version that waits for a grant. */
  ask?: number;
  allowance?: Allowance;
  hold?: { readonly version: number; readonly reason?: string };
  amendment?: { readonly key: string; readonly terms: Terms; readonly operator?: string };
  /** Digests of the latest requests that succeeded, separated by spaces. */
  accepted?: string;
  refused?: readonly (readonly [key: string, problem: Problem])[];

  arrival?: Mark;
  departure?: Mark;
}

/** What is journalled, and what an order's key-value entry shows. */
export interface OrderState {
  readonly value: OrderStateName;
  readonly context: Readonly<Order>;
}

export function sideOf({ request }: Readonly<Order>, leg: LegName): Side {
  return (leg === 'open' || leg === 'unhedge') === (request.side === 'buy') ? 'buy' : 'sell';
}

export function instrumentRefOf({ request, offsets }: Readonly<Order>, leg: LegName): InstrumentRef {
  return leg === 'open' || leg === 'close' ? request : offsets!.hedgeIn!;
}

export function childrenOf({ children }: Readonly<Order>, leg: LegName): readonly WorkingChild[] {
  return children.length === 0 ? children : children.filter((child) => child.leg === leg);
}

/** True when nothing more can happen to the order. */
export function isSettled(order: Readonly<Order>): boolean {
  if (order.admission) return order.admission === 'refused';
  return order.endedAt !== undefined && order.children.length === 0 && order.wakeAt === undefined;
}
