import type { JournalRecord, Position } from './records';

/** A conditional write that lost. A write that throws has an unknown outcome: stored, lost or still on its way. */
export const CONFLICT = 'conflict';
export type Conflict = typeof CONFLICT;

export interface StoredRecord {
  readonly position: Position;
  readonly record: JournalRecord;
}

export interface Journal {
  /**
   * The last whole record, and the position to expect in the next append. They differ after a write that never
   * finished. Both are 0 for an empty journal, and may be out of date.
   */
  end(shard: string): Promise<{ lastRecord: Position; expected: Position }>;
  /** Stores a record, whole or not at all, if `expected` is still the shard's last position. */
  append(shard: string, record: JournalRecord, expected: Position): Promise<Position | Conflict>;
  /** The records after one position, up to and including another. */
  read(shard: string, after: Position, through: Position): AsyncIterable<StoredRecord>;
  /** Undefined for a record that has been archived. */
  readAt(shard: string, position: Position): Promise<JournalRecord | undefined>;
}

export interface Revised<Value> {
  readonly value: Value;
  readonly revision: number;
}

export interface KeyValue {
  /** May be out of date. Only a conditional write proves that it was not. */
  get<Value>(key: string): Promise<Revised<Value> | undefined>;
  /** As `get` for each key, at far less cost. */
  getAll<Value>(keys: readonly string[]): Promise<(Revised<Value> | undefined)[]>;
  /** Writes if the key is still at `revision`; 0 creates it. */
  put(key: string, value: unknown, revision: number): Promise<number | Conflict>;
  /** In order: all of them, or up to `limit` of those that follow `after`. */
  keys(after?: string, limit?: number): Promise<readonly string[]>;
}

export type Cancel = () => void;

/** Thrown by `Bus.request` when nobody listens, so the request is known not to have been delivered. */
export class NoListener extends Error {}

/** Messages may be lost, repeated or late. */
export interface Bus {
  /** False if the message is too large to send. */
  publish(topic: string, message: unknown): boolean;
  request<Answer>(topic: string, message: unknown, timeoutMs: number): Promise<Answer>;
  subscribe<Message>(topic: string, handle: (message: Message, respond: (answer: unknown) => void) => void): Cancel;
}

/** Monotonic milliseconds, for leases and resends. Actors never see this clock. */
export interface Clock {
  now(): number;
  /** A delay of 0 runs after the input that has already arrived. */
  after(delayMs: number, run: () => void): Cancel;
}

export interface Log {
  info(details: object, message: string): void;
  warn(details: object, message: string): void;
  error(details: object, message: string): void;
}

export interface Ports {
  readonly journal: Journal;
  /** The entries of the one actor kind whose storage is `entry`, by the actor's key. */
  readonly entries: KeyValue;
  /** Leases, checkpoints and configuration. */
  readonly control: KeyValue;
  readonly bus: Bus;
  readonly clock: Clock;
  readonly log: Log;
}

export function sleep(clock: Clock, delayMs: number): Promise<void> {
  return new Promise((resolve) => clock.after(delayMs, resolve));
}
