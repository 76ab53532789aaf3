import type { AlertEvent, DecimalText, ExposureLeg, Grant, InstrumentRef, Micros } from '@tranche/contracts';
import type { Step } from '@tranche/runtime';
import type { LimitChanges } from '../commands';

export interface PortfolioState {
  readonly format: 1;
  /** Laid over the limits of the setup. */
  readonly changedLimits: LimitChanges;
  /** The last requests that changed limits, so that a late repeat cannot undo a newer change. */
  readonly requestIds: readonly string[];
  readonly markedAt: Micros;
  readonly holdVersion: number;
  /** Set while the daily loss limit holds the portfolio. */
  readonly breach: { readonly at: Micros; readonly limit: DecimalText; readonly reason: string } | null;
}

/** A leg as the totals count it: `openNotional` is worked out, and is absent only where there was no price. */
export type CountedLeg = Omit<ExposureLeg, 'price' | 'unsized'>;

export interface OrderRow {
  readonly kind: 'order';
  readonly id: string;
  readonly version: number;
  readonly legs: readonly CountedLeg[];
  /** The answer to its last ask. */
  readonly grant?: Grant;
  /** Set on a tombstone. */
  readonly finishedAt?: Micros;
}

/** Money is in the instrument's settlement currency. */
export interface PositionRow extends InstrumentRef {
  readonly kind: 'position';
  /** Negative for a short position. */
  readonly quantity: DecimalText;
  /** What the quantity was worth when it was opened. Absent while an opening position waits for its first price. */
  readonly cost?: DecimalText;
  readonly realized: DecimalText;
  readonly fees: DecimalText;
  readonly mark?: DecimalText;
  /** The trading day that the next two belong to. */
  readonly day?: number;
  readonly boughtToday: DecimalText;
  readonly profitBeforeToday: DecimalText;
}

export type PortfolioRow = OrderRow | PositionRow;
export type PortfolioStep = Step<PortfolioState, PortfolioRow, AlertEvent>;
