import type { ChildOrder, ExecutionReport, Micros, Side, TradingEvent, VenueMessage } from '@tranche/contracts';
import type { Step } from '@tranche/runtime';

export interface SimulatorState {
  readonly format: 1;
  /** Numbers the messages in flight and the children, which gives both their time priority. */
  readonly sequence: number;
  readonly sweepAt: Micros | null;
}

export interface OpenRow {
  readonly kind: 'open';
  readonly child: ChildOrder;
  readonly sequence: number;
  /** False while it waits for its effective time. */
  readonly resting: boolean;
  readonly report: ExecutionReport;
}

export interface ClosedRow {
  readonly kind: 'closed';
  readonly parentId: string;
  /** Absent for an id that was cancelled unseen. */
  readonly sentAt?: Micros;
  readonly sendBy: Micros;
  readonly report: ExecutionReport;
}

export type Instruction = Exclude<VenueMessage, { type: 'poll' }>;

export interface InFlightRow {
  readonly kind: 'inFlight';
  readonly arrivesAt: Micros;
  readonly sequence: number;
  readonly message: Instruction;
}

/** What we owe a displayed level is `size × bookRatio + taken`: two integers, so that it stays exact. */
export interface DebtRow {
  readonly kind: 'debt';
  readonly side: Side;
  readonly price: number;
  readonly size: number;
  readonly taken: number;
}

/** Children from this sequence on, up to the next cohort's, have this much displayed size ahead of them. */
export type Cohort = readonly [fromSequence: number, ahead: number];

export interface QueueRow {
  readonly kind: 'queue';
  readonly side: Side;
  readonly price: number;
  /** Both figures rise along the list. */
  readonly cohorts: readonly Cohort[];
}

export type SimulatorRow = OpenRow | ClosedRow | InFlightRow | DebtRow | QueueRow;
export type SimulatorStep = Step<SimulatorState, SimulatorRow, TradingEvent>;
