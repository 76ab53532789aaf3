import {
  CONFLICT,
  NoListener,
  type Bus,
  type Cancel,
  type Clock,
  type Conflict,
  type Journal,
  type KeyValue,
  type Log,
  type Ports,
  type Revised,
  type StoredRecord,
} from '../ports';
import type { JournalRecord, Position } from '../records';

// These ports keep references. Nothing stored is ever changed, so a backtest pays for no serialising.

export class MemoryJournal implements Journal {
  private records = new Map<Position, { shard: string; record: JournalRecord }>();
  private readonly ends = new Map<string, Position>();
  private lastPosition = 0;

  /** A run that will never recover need not keep its records. */
  constructor(private readonly keepRecords = true) {}

  async end(shard: string): Promise<{ lastRecord: Position; expected: Position }> {
    const end = this.ends.get(shard) ?? 0;
    return { lastRecord: end, expected: end };
  }

  async append(shard: string, record: JournalRecord, expected: Position): Promise<Position | Conflict> {
    if (expected !== (this.ends.get(shard) ?? 0)) return CONFLICT;
    // `clear` would chain each table to the next, and so keep every record until a full collection.
    if (!this.keepRecords) this.records = new Map();
    this.records.set(++this.lastPosition, { shard, record });
    this.ends.set(shard, this.lastPosition);
    return this.lastPosition;
  }

  async *read(shard: string, after: Position, through: Position): AsyncIterable<StoredRecord> {
    for (let position = after + 1; position <= Math.min(through, this.lastPosition); position++) {
      const stored = this.records.get(position);
      if (stored?.shard === shard) yield { position, record: stored.record };
    }
  }

  async readAt(_shard: string, position: Position): Promise<JournalRecord | undefined> {
    return this.records.get(position)?.record;
  }
}

export class MemoryKeyValue implements KeyValue {
  private readonly entries = new Map<string, Revised<unknown>>();
  private lastRevision = 0;

  async get<Value>(key: string): Promise<Revised<Value> | undefined> {
    return this.entries.get(key) as Revised<Value> | undefined;
  }

  getAll<Value>(keys: readonly string[]): Promise<(Revised<Value> | undefined)[]> {
    return Promise.all(keys.map((key) => this.get<Value>(key)));
  }

  async put(key: string, value: unknown, revision: number): Promise<number | Conflict> {
    if (revision !== (this.entries.get(key)?.revision ?? 0)) return CONFLICT;
    this.entries.set(key, { value, revision: ++this.lastRevision });
    return this.lastRevision;
  }

  async keys(after = '', limit = Infinity): Promise<string[]> {
    return [...this.entries.keys()]
      .filter((key) => key > after)
      .sort()
      .slice(0, limit);
  }
}

type Handler = (message: never, respond: (answer: unknown) => void) => void;

export class MemoryBus implements Bus {
  private readonly handlers = new Map<string, Set<Handler>>();

  constructor(private readonly clock: Clock) {}

  publish(topic: string, message: unknown): boolean {
    this.deliver(topic, message, () => undefined);
    return true;
  }

  request<Answer>(topic: string, message: unknown, timeoutMs: number): Promise<Answer> {
    return new Promise((resolve, reject) => {
      if (!this.handlers.get(topic)?.size) return reject(new NoListener(topic));
      const cancel = this.clock.after(timeoutMs, () => reject(new Error('timeout')));
      this.deliver(topic, message, (answer) => {
        cancel();
        resolve(answer as Answer);
      });
    });
  }

  subscribe<Message>(topic: string, handle: (message: Message, respond: (answer: unknown) => void) => void): Cancel {
    const handlers = this.handlers.get(topic) ?? new Set();
    this.handlers.set(topic, handlers.add(handle));
    return () => handlers.delete(handle);
  }

  private deliver(topic: string, message: unknown, respond: (answer: unknown) => void): void {
    this.clock.after(0, () => {
      for (const handle of [...(this.handlers.get(topic) ?? [])]) handle(message as never, respond);
    });
  }
}

export const SILENT_LOG: Log = { info: () => undefined, warn: () => undefined, error: () => undefined };

export function memoryPorts(clock: Clock, options: { log?: Log; keepRecords?: boolean } = {}): Ports {
  return {
    journal: new MemoryJournal(options.keepRecords),
    entries: new MemoryKeyValue(),
    control: new MemoryKeyValue(),
    bus: new MemoryBus(clock),
    clock,
    log: options.log ?? SILENT_LOG,
  };
}
