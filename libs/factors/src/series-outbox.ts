import type { SeriesEvent } from '@tranche/contracts';
import type { ActorKind } from '@tranche/runtime';

export const SERIES_KIND = 'series';

export interface SeriesMessage {
  readonly type: 'keep';
  readonly events: readonly SeriesEvent[];
}

/** Puts bars and signals into the journal, from which an outlet copies them. Each batch replaces the one before. */
export const seriesOutboxKind: ActorKind<undefined, readonly SeriesEvent[], SeriesMessage> = {
  name: SERIES_KIND,
  storage: 'checkpoint',
  abridge: ({ type }) => ({ type }),
  restore: () => ({
    deadline: Infinity,
    finished: false,
    wake() {},
    fail() {},
    receive: ({ events }, step) => step.put('latest', events),
  }),
};
