import type { Micros, Tape } from '@tranche/contracts';
import type { FeedSnapshot } from '@tranche/market';

interface OfFeed {
  readonly deploymentId: string;
  readonly feedId: string;
  /** How many events of the feed come before this. */
  readonly from: number;
}

/** The next events of a feed. No later frame has an event at or before `time`. */
export interface Frame extends OfFeed {
  readonly type: 'frame';
  readonly tape: Tape;
  readonly time: Micros;
}

/** The latest books and totals, for a shard that has just started. It may take several. */
export interface Sync extends OfFeed {
  readonly type: 'sync';
  /** The index of the first snapshot's instrument. */
  readonly start: number;
  readonly snapshots: readonly FeedSnapshot[];
  readonly last: boolean;
}

export type FeedAnswer =
  | { readonly status: 'other-deployment' | 'needs-sync' }
  /** The deadline and `busy` let a fast replay slow down while something is happening. */
  | { readonly status: 'taken'; readonly nextDeadline: Micros | null; readonly busy: boolean };
