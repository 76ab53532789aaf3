import type { SeriesEvent } from '@tranche/contracts';
import type { ActorKind } from '@tranche/runtime';

export const SERIES_KIND = 'series';

export type SeriesMessage =
  | { readonly type: 'keep'; readonly events: readonly SeriesEvent[] }
  | { readonly type: 'published'; readonly keys: readonly string[] };

interface OutboxState {
  readonly format: 1;
  readonly batches: number;
}

/** Holds bars and signals until the stream has them. Its rows' keys count up, and give their order. */
export const seriesOutboxKind: ActorKind<OutboxState, readonly SeriesEvent[], SeriesMessage> = {
  name: SERIES_KIND,
  storage: 'checkpoint',
  restore(_shard, state) {
    let batches = state?.batches ?? 0;
    return {
      deadline: Infinity,
      finished: false,
      wake() {},
      fail() {},
      receive(message, step) {
        if (message.type === 'published') return message.keys.forEach((key) => step.remove(key));
        step.put(String(batches++), message.events);
        step.save({ format: 1, batches });
      },
    };
  },
};
