import type { Decimal, Instrument, InstrumentRef, Micros, Refusal, VolumeProfile } from '@tranche/contracts';
import type * as z from 'zod';
import type { OrderDesk } from './desk';
import type { OrderRequest } from './request';

/** An order as it is submitted or amended, before anything is stored. */
export interface Proposal {
  readonly request: OrderRequest;
  readonly instrument: Instrument;
  readonly size: Decimal;
  readonly startAt: Micros;
  readonly endAt: Micros;
  /** The smallest child, in the order's unit. */
  readonly minimum: Decimal;
  readonly profile: VolumeProfile | undefined;
  readonly instruments: readonly Instrument[];
  instrumentOf(reference: InstrumentRef): Instrument | undefined;
  /** Undefined while there is no book. */
  midOf(instrument: Instrument): Decimal | undefined;
  takerFeeBps(instrument: Instrument): Decimal;
  /** Adds to the reply's `warnings`. */
  warn(message: string): void;
}

/**
 * Decides when to send and how much. It acts through the desk alone, which enforces the rules of every order.
 * All that it remembers is `Memory`: plain JSON that is stored with the order, and replaced rather than changed.
 */
export interface Algorithm<
  Parameters extends z.ZodType<object> = z.ZodType<object>,
  Memory = unknown,
  Type extends string = string,
> {
  /** The name in `algo.type`, in lower case. */
  readonly type: Type;
  /** The other fields of `algo`. */
  readonly parameters: Parameters;
  /** Refuses, or warns about, what the schema cannot see. */
  check?(proposal: Proposal, parameters: z.output<Parameters>): Refusal | undefined;
  start(desk: OrderDesk, parameters: z.output<Parameters>): Memory;
  /** Called while the order is Placing: after each report, wake, trigger and command, and perhaps for no reason. */
  decide(desk: OrderDesk, parameters: z.output<Parameters>, memory: Memory): Memory;
  /** The largest child during `finishSeconds`, when the order itself sends what remains. */
  ceiling?(desk: OrderDesk, parameters: z.output<Parameters>, memory: Memory): Decimal | undefined;
  /** For an algorithm that closes or hedges what it opens. Called in every state, and before `decide`. */
  tend?(desk: OrderDesk, parameters: z.output<Parameters>, memory: Memory): Memory;
  /** The instrument of the `hedge` and `unhedge` legs. */
  hedgeIn?(parameters: z.output<Parameters>): InstrumentRef | undefined;
  /** Fields to add to the order's view. */
  report?(parameters: z.output<Parameters>, memory: Memory): object;
}

/** Infers the types of the parameters and the memory. */
export function defineAlgorithm<Parameters extends z.ZodType<object>, Memory, const Type extends string>(
  algorithm: Algorithm<Parameters, Memory, Type>,
): Algorithm<Parameters, Memory, Type> {
  return algorithm;
}
