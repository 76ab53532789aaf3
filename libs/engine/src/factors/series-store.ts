import type { InstrumentRef, Micros, SeriesEvent } from '@tranche/contracts';

export interface SeriesQuery extends InstrumentRef {
  readonly type: SeriesEvent['type'];
  /** Both are included. */
  readonly from: Micros;
  readonly to: Micros;
  /** A place in the store, from an earlier page. */
  readonly after?: number;
  readonly limit: number;
}

export interface SeriesPage {
  readonly events: readonly SeriesEvent[];
  readonly next?: number;
}

/** Where a cluster keeps its bars and signals. */
export interface SeriesStore {
  /** Each instrument's events come in order. Those that it has already are skipped, so a repeat is safe. */
  append(events: readonly SeriesEvent[]): Promise<void>;
  read(query: SeriesQuery): Promise<SeriesPage>;
  latest(type: SeriesEvent['type'], instrument: InstrumentRef): Promise<SeriesEvent | undefined>;
}
