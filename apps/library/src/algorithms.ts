import { Decimal as OrdersDecimal } from '@tranche/contracts';

export * as z from 'zod';
export {
  caselessEnum,
  decimalSchema,
  InputError,
  instrumentRefSchema,
  MINUTE,
  nonNegativeDecimalSchema,
  positiveDecimalSchema,
  ratioSchema,
  refusal,
  SECOND,
  seconds,
} from '@tranche/contracts';
export type { DecimalText, Instrument, InstrumentRef, Micros, Quote, Refusal, Side, Trigger } from '@tranche/contracts';
export { defineAlgorithm, secondsSchema } from '@tranche/orders';
export type { Algorithm, OffsetLeg, OrderDesk, Proposal, SendOptions, SendResult, WorkingChild } from '@tranche/orders';

/** A copy, so that `Decimal.set` in a user's module cannot round the arithmetic of every order. */
export const Decimal = OrdersDecimal.clone();
export type Decimal = OrdersDecimal;
