import type { Micros } from '@tranche/contracts';
import type { Snapshot, Trade } from './inputs';

/** The columns that earlier factors have given for this minute. NaN stands for null. */
export type Bar = Readonly<Record<BuiltInColumn, number>> & { readonly [column: string]: number };

type BuiltInColumn =
  | ('open' | 'high' | 'low' | 'minuteHigh' | 'minuteLow' | 'close' | 'volume' | 'amount' | 'numTrades')
  | `total${'Buy' | 'Sell'}Volume`
  | `entrust${'Buy' | 'Sell'}Amount`
  | `${'buy' | 'sell'}${'AvgPrice' | 'Amount' | 'SmallAmount' | 'BigAmount'}`
  | ('tradeBias' | 'return1m' | 'bookImbalance' | 'vwapDeviation' | 'bigOrderTrend' | 'bigFlowResponse');

/** All of a minute's trades, with or without an aggressor. */
export interface Traded {
  volume: number;
  amount: number;
  count: number;
}

export interface Closing<Window, Memory> {
  readonly bar: Bar;
  readonly window: Window;
  readonly memory: Memory;
  /** The minute's end. */
  readonly time: Micros;
  readonly isAuction: boolean;
  readonly isFirstOfDay: boolean;
  readonly traded: Readonly<Traded>;
}

/** One value for each column. Anything but a finite number is null. */
export type Values = number | null | readonly (number | null)[];

interface Closes<Window, Memory> {
  readonly columns: readonly string[];
  /** What it keeps of one instrument from minute to minute. */
  memory?(): Memory;
  /** Called for every bar, also of a minute without rows. */
  close(closing: Closing<Window, Memory>): Values;
}

interface Gathers<Stage, Input, Window, Memory> extends Closes<Window, Memory> {
  readonly stage: Stage;
  /** What it gathers in one minute of one instrument. */
  window(): Window;
  /** `input` is overwritten by the next row: copy numbers out of it. */
  update(window: Window, input: Input): void;
}

export type SnapshotFactor<Window = unknown, Memory = unknown> = Gathers<'snapshot', Snapshot, Window, Memory>;
export type TradeFactor<Window = unknown, Memory = unknown> = Gathers<'trade', Trade, Window, Memory>;
export interface DerivedFactor<Memory = unknown> extends Closes<undefined, Memory> {
  readonly stage: 'derived';
}

export type Factor<Window = unknown, Memory = unknown> =
  SnapshotFactor<Window, Memory> | TradeFactor<Window, Memory> | DerivedFactor<Memory>;

/** Windows and memories are stored in a cluster, so they hold only numbers, text, arrays, plain objects and Maps. */
export function defineFactor<Window = undefined, Memory = undefined>(factor: Factor<Window, Memory>): Factor {
  return factor as Factor;
}
