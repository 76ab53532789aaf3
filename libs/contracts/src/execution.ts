import type { Side } from './fields';
import type { InstrumentRef } from './instrument';
import type { DecimalText } from './numbers';
import type { Micros } from './time';

export type TimeInForce = 'gtc' | 'ioc' | 'fok';

export interface Labels {
  readonly portfolio: string;
  readonly operator?: string;
  readonly batchId?: string;
}

export interface ChildOrder extends InstrumentRef, Labels {
  /** `<parentId>_<n>`. */
  readonly id: string;
  readonly parentId: string;
  readonly side: Side;
  /** A market child is protected: it is `ioc` and has a price too. */
  readonly type: 'limit' | 'market';
  readonly price: DecimalText;
  readonly quantity: DecimalText;
  readonly timeInForce: TimeInForce;
  readonly postOnly?: boolean;
  readonly sentAt: Micros;
  /** Refused if it reaches the venue after this, so that the venue need not remember ids for ever. */
  readonly sendBy: Micros;
  /** It can trade from `effectiveAt` up to, and not including, `expiresAt`. */
  readonly effectiveAt?: Micros;
  readonly expiresAt?: Micros;
  /** The kill generation that it was sent under. */
  readonly generation: number;
}

/** From an order to a venue. `child` and `cancel` share the outbox slot of the child's id. */
export type VenueMessage =
  | { readonly type: 'child'; readonly child: ChildOrder }
  /** Cancelling an unseen child closes its id until `sendBy`. */
  | { readonly type: 'cancel'; readonly childId: string; readonly parentId: string; readonly sendBy: Micros }
  /** Asks for the report again. An unseen child gets no answer. */
  | { readonly type: 'poll'; readonly childId: string; readonly parentId: string };

export type ChildStatus = 'working' | 'filled' | 'cancelled' | 'rejected' | 'expired';

export interface FillTotals {
  readonly filledQuantity: DecimalText;
  /** Σ `notionalOf` each fill. */
  readonly filledNotional: DecimalText;
  /** Σ `settlementValueOf` each fill; it differs from the notional for inverse contracts only. */
  readonly filledValue: DecimalText;
  readonly makerQuantity: DecimalText;
  /** Fees and tax, in the settlement currency. */
  readonly fees: DecimalText;
}

export interface Execution {
  readonly time: Micros;
  readonly price: DecimalText;
  readonly quantity: DecimalText;
  readonly fee: DecimalText;
  readonly liquidity: 'maker' | 'taker';
}

/** From a venue to an order. Totals are cumulative, so any one report is enough and a repeat is harmless. */
export interface ExecutionReport extends FillTotals {
  readonly type: 'report';
  readonly childId: string;
  /** Grows with each change to the child. Any status but `working` is its last. */
  readonly version: number;
  readonly time: Micros;
  readonly status: ChildStatus;
  /** Why it was rejected or cancelled, or why a cancel was rejected. */
  readonly reason?: string;
  /** The fills that led to this version. For people to read: only the totals count. */
  readonly fills: readonly Execution[];
}
