export * as z from 'zod';
export {
  caselessEnum,
  Decimal,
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
