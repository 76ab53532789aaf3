import type { ChildOrder, ChildStatus, Execution, Labels } from './execution';
import type { Side } from './fields';
import type { InstrumentRef } from './instrument';
import type { DecimalText } from './numbers';
import type { Micros } from './time';

/** Emitted by an order when it sends a child, and again when it learns that the child has closed. */
export interface ChildEvent {
  readonly type: 'child';
  readonly child: ChildOrder;
  readonly status: ChildStatus;
  readonly filledQuantity: DecimalText;
  readonly closedAt?: Micros;
  readonly reason?: string;
}

/** Emitted by a venue, once for each fill. */
export interface FillEvent extends Execution, InstrumentRef, Labels {
  readonly type: 'fill';
  readonly childId: string;
  readonly parentId: string;
  readonly side: Side;
}

export interface AlertEvent {
  readonly type: 'alert';
  readonly time: Micros;
  /** A stable name for programs, such as `step_failed` or `hedge_stuck`. */
  readonly code: string;
  readonly message: string;
  readonly orderId?: string;
  readonly portfolio?: string;
  /** The figures behind the message, for programs. */
  readonly details?: Readonly<Record<string, string | number>>;
}

export type TradingEvent = ChildEvent | FillEvent | AlertEvent;
