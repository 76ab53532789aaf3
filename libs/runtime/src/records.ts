import type { Address } from './actor';

/** Covers the records here and the actors' states inside them. A change to either needs a new version. */
export const FORMAT_VERSION = 1;

/** A place in the journal. Positions grow, with gaps; 0 is before the first record. */
export type Position = number;

export interface Versioned {
  readonly version: number;
}

export class UnknownFormat extends Error {}

export function readable<Stored extends Versioned>(stored: Stored): Stored {
  if (stored.version === FORMAT_VERSION) return stored;
  throw new UnknownFormat(
    `the store holds format version ${stored.version}, and this release reads version ${FORMAT_VERSION}: upgrade Tranche`,
  );
}

/** A message in an outbox. */
export interface Letter {
  /** Tells a letter from the one that it replaced in its slot. */
  readonly id: string;
  readonly to: Address;
  readonly message: unknown;
}

/** A key with its new value, or with null where it was removed. */
export type Change<Value> = readonly [key: string, value: Value | null];

/** Values are absolute, so laying changes over a state that already has them does no harm. */
export interface ActorChanges {
  readonly actor: Address;
  /** The last earlier record with a step of this actor: the link that its history follows. */
  previous: Position;
  readonly state?: unknown;
  readonly rows?: readonly Change<unknown>[];
  readonly outbox?: readonly Change<Letter>[];
}

export interface StepRecord extends ActorChanges {
  readonly time: number;
  /** Absent where the step only cleared a delivered letter. */
  readonly input?: unknown;
  readonly events?: readonly unknown[];
}

/** How many events of a feed a shard has taken. */
export interface FeedPosition {
  readonly id: string;
  readonly events: number;
}

export interface JournalRecord extends Versioned {
  /** The shard's record before this one, so that a missing record cannot go unnoticed. */
  readonly after: Position;
  /** Set on the empty record that a new owner appends first. That record's position is the owner's epoch. */
  readonly owner?: string;
  readonly time?: number;
  readonly feed?: FeedPosition;
  readonly steps: readonly StepRecord[];
  /** Part of a checkpoint: live actors as they are after `steps`. An actor with an entry is only named. */
  readonly restated?: readonly ActorChanges[];
}

/** An actor as of an acknowledged record. Position 0 is a bare claim on the key. */
export interface Entry<State = unknown> extends Versioned {
  readonly position: Position;
  readonly state?: State;
  readonly outbox?: readonly Change<Letter>[];
}

/** Recovery reads the journal after `position`: every live actor is restated there, and entries hold all before it. */
export interface Checkpoint extends Versioned {
  readonly position: Position;
}

export function checkpointKey(shard: string): string {
  return `checkpoint.${shard}`;
}

export function applyChanges<Value>(target: Map<string, Value>, changes: Iterable<Change<Value>> | undefined): void {
  if (changes === undefined) return;
  for (const [key, value] of changes) {
    if (value === null) target.delete(key);
    else target.set(key, value);
  }
}
