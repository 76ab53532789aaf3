/** `<kind>/<key>`, as in `order/A-1`. */
export type Address = string;

export function addressOf(kind: string, key: string): Address {
  return `${kind}/${key}`;
}

export function kindOf(address: Address): string {
  return address.slice(0, address.indexOf('/'));
}

export function keyOf(address: Address): string {
  return address.slice(address.indexOf('/') + 1);
}

/**
 * Collects the effects of one step. Nothing leaves the shard before they are stored, and a step that throws has none.
 * Every value handed over is plain JSON and is never changed afterwards: the runtime keeps references, not copies.
 */
export interface Step<State = unknown, Row = unknown, Event = unknown> {
  /** Microseconds since the epoch. */
  readonly time: number;
  /** Replaces the actor's state, which is journalled whole and so must stay small. */
  save(state: State): void;
  /** Rows hold what grows, such as a venue's resting children. Only changed rows are journalled. */
  put(key: string, row: Row): void;
  remove(key: string): void;
  /**
   * Delivers at least once, in no promised order. The message stays in the stored outbox until its receiver has
   * stored the step that took it; a later message in the same `slot` replaces it.
   */
  send(to: Address, slot: string, message: unknown): void;
  /** True until the receiver has stored the last message sent in this slot. */
  isSending(slot: string): boolean;
  /** Hands a message to every actor of a kind that is in this shard's memory. */
  broadcast(kind: string, message: unknown): void;
  /** Journals a fact and publishes it. */
  emit(event: Event): void;
  /** Answers the request that caused this step. */
  reply(body: unknown): void;
  /** Answers later: the request is delivered again after this actor's next stored change. */
  defer(): void;
}

export interface Actor<State = unknown, Row = unknown, Message = unknown, Event = unknown> {
  receive(message: Message, step: Step<State, Row, Event>): void;
  /** Called when `deadline` has come. It must move the deadline on. */
  wake(step: Step<State, Row, Event>): void;
  /** Called on an actor restored to its state before a step that threw. */
  fail(reason: string, step: Step<State, Row, Event>): void;
  /** The next time to wake, or Infinity. Derived from stored state, so it survives a restart. */
  readonly deadline: number;
  /** True when it waits for nothing and may leave memory. A later message loads it again. */
  readonly finished: boolean;
}

export interface ActorKind<State = unknown, Row = unknown, Message = unknown, Event = unknown> {
  readonly name: string;
  /**
   * `entry`: each actor is a key-value entry of its own and leaves memory when finished.
   * `checkpoint`: the actors stay in memory, and each checkpoint restates them in the journal.
   */
  readonly storage: 'entry' | 'checkpoint';
  /** For `entry` kinds: true for a message that may create or change an actor, and so must claim its key. */
  mayChange?(message: Message): boolean;
  /** What the journal keeps of an input that is too bulky to keep whole, such as a batch of quotes. */
  abridge?(message: Message): unknown;
  /** Builds an actor from what it stored; `state` is undefined for one that has saved nothing. */
  restore(key: string, state: State | undefined, rows: ReadonlyMap<string, Row>): Actor<State, Row, Message, Event>;
}
