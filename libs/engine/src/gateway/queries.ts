import { caselessEnum, idSchema, labelSchema } from '@tranche/contracts';
import { ORDER_STATES, type OrderView } from '@tranche/orders';
import * as z from 'zod';

/** A full page of views or steps stays well inside one NATS message. */
const MAX_PAGE = 500;
const MAX_HISTORY_PAGE = 200;

export const listQuerySchema = z.strictObject({
  state: caselessEnum(ORDER_STATES).optional(),
  /** Leaves out orders in an end state. */
  live: z.boolean().default(false),
  portfolio: labelSchema.optional(),
  venue: labelSchema.optional(),
  symbol: labelSchema.optional(),
  batchId: labelSchema.optional(),
  /** Orders come sorted by id; give the `next` of the page before. */
  after: z.string().max(64).default(''),
  limit: z.int().min(1).max(MAX_PAGE).default(100),
});
export type ListQuery = z.output<typeof listQuerySchema>;
export type ListQueryInput = z.input<typeof listQuerySchema>;

export const historyQuerySchema = z.strictObject({
  id: idSchema,
  /** Pages go back in time; give the `earlier` of the page before. */
  earlier: z.int().positive().optional(),
  /** Only steps that are new; give the `latest` of an earlier reply. */
  since: z.int().positive().optional(),
  limit: z.int().min(1).max(MAX_HISTORY_PAGE).default(100),
});
export type HistoryQuery = z.output<typeof historyQuerySchema>;

export function isEndState(state: OrderView['state']): boolean {
  return state === 'Placed' || state === 'TimedOut' || state === 'Terminate';
}

const FILTERS = ['state', 'portfolio', 'venue', 'symbol', 'batchId'] as const;

export function matchesQuery(view: OrderView, query: ListQuery): boolean {
  if (query.live && isEndState(view.state)) return false;
  return FILTERS.every((field) => query[field] === undefined || query[field] === view[field]);
}
