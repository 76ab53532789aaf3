import type {
  ChildOrder,
  ChildStatus,
  Correction,
  DecimalText,
  Execution,
  ExecutionReport,
  FillTotals,
  Micros,
  TradingEvent,
} from '@tranche/contracts';
import type { Step } from '@tranche/runtime';
import type { Output } from './fix';
import type { Place, Sequences } from './session/sequences';

export interface BrokerState {
  readonly format: 1;
  readonly sequences: Sequences;
  /** How many corrections have been numbered. */
  readonly corrections: number;
  /** Why the session is down, once an alert has said so. */
  readonly outage?: string;
  /** Of this step alone. The journal thereby holds each message before it is sent. */
  readonly output?: Output;
}

export interface ChildRow {
  readonly kind: 'child';
  readonly child: ChildOrder;
  /** At the broker, where a bust can bring a filled child back to life. */
  readonly status: ChildStatus;
  readonly totals: FillTotals;
  /** The broker's CumQty, as far as it has been booked. */
  readonly cumulative: DecimalText;
  /** The latest for its order. One that closes the child is never replaced. */
  readonly report?: ExecutionReport;
  /** The totals that its order has been told since then, by corrections. */
  readonly corrected?: FillTotals;
  /** Its NewOrderSingle. Absent while it waits for the session, and if it never left. */
  readonly sent?: Place;
  /** `skipped`: the broker asked for it again and got a gap fill. `known`: the broker has shown that it has it. */
  readonly arrival?: 'skipped' | 'known';
  /** Set once it is to be cancelled. */
  readonly ending?: { readonly status: 'cancelled' | 'expired'; readonly reason?: string; readonly requests: number };
  /** When the oldest request that has no answer was sent. */
  readonly askedAt?: Micros;
  /** Set while its fate is unknown, once an alert has said so. */
  readonly inDoubt?: true;
  readonly closedAt?: Micros;
}

/** An id that was cancelled before its child came. */
export interface UnseenRow {
  readonly kind: 'unseen';
  readonly id: string;
  readonly sendBy: Micros;
}

export interface TradeRow {
  readonly kind: 'trade';
  readonly childId: string;
  readonly id: string;
  /** Absent for a bust, and for a trade that a bust or a correction has undone. */
  readonly execution?: Execution;
  /** The correction that took its place. */
  readonly replacedBy?: string;
}

/** The corrections that an order may not have stored yet. */
export interface CorrectionsRow {
  readonly kind: 'corrections';
  readonly parentId: string;
  readonly corrections: readonly Correction[];
}

export type BrokerRow = ChildRow | UnseenRow | TradeRow | CorrectionsRow;
export type BrokerStep = Step<BrokerState, BrokerRow, TradingEvent>;
