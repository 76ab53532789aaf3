import {
  fromIso,
  instrumentName,
  instrumentRefSchema,
  messageOf,
  MINUTE,
  refusal,
  timeSchema,
  validate,
  type FactorEvent,
  type InstrumentRef,
  type SeriesEvent,
  type Setup,
  type SignalEvent,
} from '@tranche/contracts';
import { columnsOf, factorsOf } from '@tranche/factors';
import * as z from 'zod';
import type { Operation } from '../gateway/guard';
import type { SeriesStore } from './series-store';

const MAX_PAGE = 500;

export const seriesQuerySchema = instrumentRefSchema
  .extend({
    /** Minute ends; both are included. */
    from: timeSchema.optional(),
    to: timeSchema.optional(),
    /** In place of `from`: so many minutes, up to the instrument's latest bar. */
    lastMinutes: z.int().min(1).max(1_000_000).optional(),
    /** Give the `next` of the page before. */
    after: z.int().min(1).optional(),
    limit: z.int().min(1).max(MAX_PAGE).default(MAX_PAGE),
  })
  .refine(({ from, lastMinutes }) => !from || !lastMinutes, { path: ['lastMinutes'], error: 'does not go with from' });

export interface FactorListing {
  /** All three are empty where the scenario has no factors. */
  readonly columns: readonly string[];
  readonly instruments: readonly InstrumentRef[];
  readonly strategies: readonly string[];
}

export interface FactorPage {
  readonly rows: readonly FactorEvent[];
  readonly next?: number;
}

export interface SignalPage {
  readonly signals: readonly SignalEvent[];
  readonly next?: number;
}

function listingOf({ factors, instruments, strategies = [] }: Setup): FactorListing {
  if (factors === undefined) return { columns: [], instruments: [], strategies: [] };
  const { ownColumns = [], ...builtIn } = factors;
  return {
    columns: [...columnsOf(factorsOf(builtIn, [])), ...ownColumns],
    instruments: instruments.map(({ venue, symbol }) => ({ venue, symbol })),
    strategies: strategies.map(({ name }) => name),
  };
}

export type SeriesOperations = Record<'factors.list' | 'factors.query' | 'factors.signals', Operation>;

/** Reads of what a cluster has computed. Any node answers them, whatever its roles. */
export function seriesOperations(store: SeriesStore, setupNow: () => Setup): SeriesOperations {
  const query =
    (type: SeriesEvent['type'], key: string): Operation =>
    async (body) => {
      const parsed = validate(seriesQuerySchema, body);
      if (!parsed.ok) return parsed;
      const { from, to, lastMinutes, ...rest } = parsed.value;
      if (!setupNow().instruments.some(({ venue, symbol }) => venue === rest.venue && symbol === rest.symbol))
        return refusal('unknown_instrument', `${instrumentName(rest)} is not a known instrument`, 'symbol');
      try {
        const latest = lastMinutes && !rest.after && (await store.latest('factors', rest));
        const start = latest ? fromIso(latest.time) - (lastMinutes - 1) * MINUTE : from ? fromIso(from) : 0;
        const { events, next } = await store.read({ ...rest, type, from: start, to: to ? fromIso(to) : Infinity });
        return { ok: true, [key]: events, next };
      } catch (error) {
        return refusal('unavailable', `the store did not answer: ${messageOf(error)}`);
      }
    };
  return {
    'factors.list': async () => ({ ok: true, ...listingOf(setupNow()) }),
    'factors.query': query('factors', 'rows'),
    'factors.signals': query('signal', 'signals'),
  };
}
