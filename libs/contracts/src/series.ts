import type { Side } from './fields';
import type { InstrumentRef } from './instrument';
import type { DecimalText } from './numbers';

/** Why a bar cannot be trusted. Such a bar gives no signal. */
export type BarFlaw = 'gap' | 'factor_failed';

export interface FactorEvent extends InstrumentRef {
  readonly type: 'factors';
  /** The minute's end. */
  readonly time: string;
  readonly values: Readonly<Record<string, number | null>>;
  readonly flaw?: BarFlaw;
}

export interface SignalEvent extends InstrumentRef {
  readonly type: 'signal';
  /** The end of the minute whose bar was scored. */
  readonly time: string;
  readonly firedAt: string;
  readonly strategy: string;
  readonly score: number;
  readonly side: Side;
  readonly quantity: DecimalText;
  /** Absent where the position cap held the order back. */
  readonly orderId?: string;
}

/** What is kept by instrument and minute. */
export type SeriesEvent = FactorEvent | SignalEvent;
