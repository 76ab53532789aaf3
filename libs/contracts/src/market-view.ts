import type { InstrumentRef } from './instrument';
import type { Decimal, DecimalText } from './numbers';
import type { Micros } from './time';

/** The top of the latest book. A side with no level is undefined. */
export interface Quote {
  readonly time: Micros;
  readonly bid: Decimal | undefined;
  readonly ask: Decimal | undefined;
  /** Half-way between the two, even if they cross. */
  readonly mid: Decimal | undefined;
}

/** What the feed has traded since it began. Simulated fills are not in it. */
export interface Traded {
  readonly volume: Decimal;
  /** Σ price × quantity, to a double's precision: it serves averages only. */
  readonly turnover: number;
}

/** What an idle actor waits for. It fires once, on a later market event, as the message `{ type: 'market' }`. */
export type Trigger =
  /** A book with both sides that is not crossed. */
  | { readonly on: 'book'; readonly instrument: InstrumentRef }
  /** `Traded.volume` reaching a level. */
  | { readonly on: 'volume'; readonly instrument: InstrumentRef; readonly atLeast: DecimalText }
  /** (future mid − spot mid) / spot mid reaching a level. It may fire a hair early, never late: check again. */
  | {
      readonly on: 'basis';
      readonly spot: InstrumentRef;
      readonly future: InstrumentRef;
      readonly atLeast?: DecimalText;
      readonly atMost?: DecimalText;
    };

/** The market as one shard knows it. Actors read it when they decide; ticks never pass through them. */
export interface MarketView {
  quote(instrument: InstrumentRef): Quote | undefined;
  /** Undefined until the feed has shown a trade or a cumulative volume for the instrument. */
  traded(instrument: InstrumentRef): Traded | undefined;
  /** True once `time` is past the instrument's last recorded event. */
  hasEnded(instrument: InstrumentRef, time: Micros): boolean;
  /** Replaces the triggers of the actor at `address`; the first to fire clears them all. They are not stored. */
  watch(address: string, triggers: readonly Trigger[]): void;
}
