import {
  caselessEnum,
  DEFAULT_PORTFOLIO,
  idSchema,
  labelSchema,
  numberOrText,
  positiveDecimalSchema,
  SECOND,
  sideSchema,
  timeSchema,
} from '@tranche/contracts';
import * as z from 'zod';
import { MAX_WINDOW } from './limits';

/** A span in seconds, from a millisecond to the longest window. */
export const secondsSchema = numberOrText(
  z
    .number()
    .min(0.001)
    .max(MAX_WINDOW / SECOND),
);

const requestId = z.string().min(1).max(64).optional();

const requestFields = z.strictObject({
  id: idSchema,
  venue: labelSchema,
  symbol: labelSchema,
  side: sideSchema,
  quantity: positiveDecimalSchema.optional(),
  notional: positiveDecimalSchema.optional(),
  orderType: caselessEnum(['limit', 'market']).default('limit'),
  peg: caselessEnum(['bid', 'ask', 'mid']).optional(),
  pegOffsetTicks: numberOrText(z.int().min(-1_000_000).max(1_000_000)).optional(),
  postOnly: z.boolean().optional(),
  limitPrice: positiveDecimalSchema.optional(),
  startTime: timeSchema.optional(),
  endTime: timeSchema.optional(),
  durationSeconds: secondsSchema.optional(),
  finishSeconds: secondsSchema.optional(),
  /** The named algorithm checks the other fields. */
  algo: z.looseObject({ type: z.string().max(64) }),
  portfolio: labelSchema.default(DEFAULT_PORTFOLIO),
  operator: labelSchema.optional(),
  batchId: labelSchema.optional(),
  requestId,
});

export const orderRequestSchema = requestFields.superRefine((request, context) => {
  const refuse = (field: string, message: string): void => context.addIssue({ code: 'custom', path: [field], message });
  if (!request.quantity === !request.notional) refuse('quantity', 'give exactly one of quantity and notional');
  if (!request.endTime === !request.durationSeconds) {
    refuse('endTime', 'give exactly one of endTime and durationSeconds');
  }
  for (const field of ['peg', 'pegOffsetTicks', 'postOnly'] as const) {
    if (request.orderType === 'market' && request[field]) refuse(field, 'does not apply to a market order');
  }
  if (request.postOnly && request.finishSeconds) refuse('finishSeconds', 'crosses the spread, which postOnly forbids');
});

export type OrderRequest = Readonly<Omit<z.output<typeof orderRequestSchema>, 'requestId'>>;

/** The body of `get`, `pause` and `resume`. */
export const orderReferenceSchema = z.strictObject({ id: idSchema, operator: labelSchema.optional(), requestId });

export const terminateSchema = orderReferenceSchema.extend({ flatten: z.boolean().optional() });

export const amendSchema = orderReferenceSchema
  .extend(requestFields.pick({ quantity: true, notional: true, limitPrice: true, endTime: true }).shape)
  .refine(
    (body) => body.quantity ?? body.notional ?? body.limitPrice ?? body.endTime,
    'give at least one of quantity, notional, limitPrice and endTime',
  );

export type OrderReferenceInput = z.input<typeof orderReferenceSchema>;
export type TerminateInput = z.input<typeof terminateSchema>;
export type AmendInput = z.input<typeof amendSchema>;
