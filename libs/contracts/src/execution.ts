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

export const NO_FILLS: FillTotals = {
  filledQuantity: '0',
  filledNotional: '0',
  filledValue: '0',
  makerQuantity: '0',
  fees: '0',
};

export function totalsBy(figure: (name: keyof FillTotals) => DecimalText): FillTotals {
  return {
    filledQuantity: figure('filledQuantity'),
    filledNotional: figure('filledNotional'),
    filledValue: figure('filledValue'),
    makerQuantity: figure('makerQuantity'),
    fees: figure('fees'),
  };
}

/** A trade that a broker has busted or corrected is undone by one with its quantity and fee negated. */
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

/** A change to a child that had closed: a bust, a corrected trade or a late fill. */
export interface Correction {
  /** Grows with each of the venue's corrections. */
  readonly number: number;
  readonly child: ChildOrder;
  /** The report that closed the child, which a correction can overtake. */
  readonly closing: ExecutionReport;
  /** What to add to the totals. Any figure may be negative. */
  readonly change: FillTotals;
  /** The child's, after the change. */
  readonly filledQuantity: DecimalText;
}

/** From a venue to an order: every correction that the order may not have stored yet, oldest first. */
export interface Corrections {
  readonly type: 'corrections';
  readonly corrections: readonly Correction[];
}
