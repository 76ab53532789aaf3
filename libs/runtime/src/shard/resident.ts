import { keyOf, type Actor, type ActorKind, type Address } from '../actor';
import type { Letter, Position } from '../records';

/** All that is stored of an actor. */
export interface Image {
  state: unknown;
  readonly rows: Map<string, unknown>;
  readonly outbox: Map<string, Letter>;
  /** The last acknowledged record with a step of this actor. */
  position: Position;
  /** Its entry as last seen in the store. */
  entryRevision: number;
  entryPosition: Position;
}

export function blankImage(): Image {
  return { state: undefined, rows: new Map(), outbox: new Map(), position: 0, entryRevision: 0, entryPosition: 0 };
}

/** An actor in a shard's memory. Its image runs ahead of the journal by the steps that are not yet acknowledged. */
export class Resident {
  actor: Actor;
  unstoredSteps = 0;
  /** The deadline that it is queued under, which may be earlier than the one it wants now. */
  queuedFor = Infinity;
  deadline = Infinity;
  /** Requests to deliver again after its next change. */
  deferred: Set<() => void> | undefined;

  constructor(
    readonly address: Address,
    readonly kind: ActorKind,
    readonly image: Image,
    /** Its place among actors with the same deadline. */
    readonly rank: number,
  ) {
    this.actor = this.restore();
  }

  restore(): Actor {
    this.actor = this.kind.restore(keyOf(this.address), this.image.state, this.image.rows);
    return this.actor;
  }

  get canLeave(): boolean {
    const { outbox, position, entryPosition } = this.image;
    const stored = this.unstoredSteps === 0 && entryPosition >= position;
    return this.kind.storage === 'entry' && stored && outbox.size === 0 && this.actor.finished;
  }
}
