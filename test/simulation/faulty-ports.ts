import { NoListener, type Bus, type Journal, type KeyValue, type Ports, type Revised } from '@tranche/runtime';
import type { Process } from './process';
import type { RememberingKeyValue } from './world';

const MAX_HOP_MS = 6;
/** Longer than a lease, so that a message or a write can outlive its owner. */
export const MAX_LATE_MS = 3_000;
const MAX_STORE_TIMEOUT_MS = 400;
/** The children of an order whose id starts with this reach the venue with a lapsed `sendBy`, so it rejects them all. */
export const REFUSED_PREFIX = 'R';

/** The world's ports as one process sees them: through JSON, with delays, and with the world's faults. */
export function faultyPorts(process: Process): Ports {
  const { world, clock, log } = process;
  return {
    journal: faultyJournal(process),
    entries: faultyKeyValue(process, world.entries),
    control: faultyKeyValue(process, world.control),
    bus: faultyBus(process),
    clock,
    log,
  };
}

export function overTheWire<Value>(value: Value): Value {
  if (value === undefined) return value;
  // Frames travel as bytes.
  if ((value as { tape?: unknown }).tape) return { ...value };
  return JSON.parse(JSON.stringify(value));
}

/** A call that times out was stored, was lost, or lands later. */
function callStore<Result>(process: Process, operation: () => Promise<Result>): Promise<Result> {
  const { world } = process;
  const { clock, dice } = world;
  return new Promise((resolve, reject) => {
    const isUnreachable = process.isCutOff || world.storeIsDown;
    if (!isUnreachable && !world.strikes('unknownOutcome')) {
      const answer = (result: Result) => process.clock.after(dice.int(0, MAX_HOP_MS), () => resolve(result));
      return void clock.after(dice.int(1, MAX_HOP_MS), () => void operation().then(answer));
    }
    const landsAfterMs = isUnreachable ? undefined : dice.pick([1, undefined, dice.int(1, MAX_LATE_MS)]);
    if (landsAfterMs !== undefined) clock.after(landsAfterMs, () => void operation());
    process.clock.after(dice.int(MAX_HOP_MS, MAX_STORE_TIMEOUT_MS), () => reject(new Error('timeout')));
  });
}

function faultyJournal(process: Process): Journal {
  const { world } = process;
  const { journal, dice } = world;
  async function end(shard: string) {
    const current = await journal.end(shard);
    if (!world.strikes('staleRead')) return current;
    const earlier = (await journal.readAt(shard, current.lastRecord))?.after ?? 0;
    return { lastRecord: earlier, expected: earlier };
  }
  return {
    end: (shard) => callStore(process, () => end(shard)),
    append(shard, record, expected) {
      const sent = overTheWire(record);
      return callStore(process, () => journal.append(shard, sent, expected));
    },
    async *read(shard, after, through) {
      await callStore(process, async () => undefined);
      // A replica that lags gives too few records.
      const last = world.strikes('staleRead') ? dice.int(after, through) : through;
      yield* journal.read(shard, after, last);
    },
    readAt: (shard, position) => callStore(process, () => journal.readAt(shard, position)),
  };
}

function faultyKeyValue(process: Process, store: RememberingKeyValue): KeyValue {
  const { world } = process;
  async function get<Value>(key: string) {
    const behind = world.strikes('staleRead') ? world.dice.int(1, 3) : 0;
    return store.revisions.get(key)?.at(-1 - behind) as Revised<Value> | undefined;
  }
  return {
    get: (key) => callStore(process, () => get(key)),
    getAll: <Value>(keys: readonly string[]) => callStore(process, () => Promise.all(keys.map(get<Value>))),
    put(key, value, revision) {
      const sent = overTheWire(value);
      return callStore(process, () => store.put(key, sent, revision));
    },
    keys: (after, limit) => callStore(process, () => store.keys(after, limit)),
  };
}

function faultyBus(process: Process): Bus {
  const { world } = process;
  const { bus, clock, dice } = world;
  /** Delivers not at all, once or twice. */
  function carry<Message>(message: Message, deliver: (copy: Message) => void): void {
    if (process.isCutOff || world.strikes('lost')) return;
    const send = (limitMs: number) => clock.after(dice.int(1, limitMs), deliver.bind(null, overTheWire(message)));
    send(world.strikes('late') ? MAX_LATE_MS : MAX_HOP_MS);
    if (world.strikes('repeated')) send(dice.pick([MAX_HOP_MS, MAX_LATE_MS]));
  }
  return {
    publish(topic, message) {
      carry(message, (copy) => bus.publish(topic, spoilRefused(copy)));
      return true;
    },
    request<Answer>(topic: string, message: unknown, timeoutMs: number) {
      return new Promise<Answer>((resolve, reject) => {
        const cancel = process.clock.after(timeoutMs, () => reject(new Error('timeout')));
        let copies = 0;
        carry(message, (copy) => {
          const isFirst = copies++ === 0;
          bus.request<Answer>(topic, copy, timeoutMs).then(
            (answer) => process.run(() => (cancel(), resolve(answer))),
            (error) => isFirst && error instanceof NoListener && process.run(() => reject(error)),
          );
        });
      });
    },
    subscribe<Message>(topic: string, handle: (message: Message, respond: (answer: unknown) => void) => void) {
      const unsubscribe = bus.subscribe<Message>(topic, (message, respond) => {
        if (!process.isCutOff) process.run(() => handle(message, (answer) => carry(answer, respond)));
      });
      process.subscriptions.add(unsubscribe);
      return unsubscribe;
    },
  };
}

function spoilRefused(parcel: unknown): unknown {
  const { letters = [] } = parcel as { letters?: { message: { child?: { id: string; sendBy: number } } }[] };
  for (const { message } of letters) if (message.child?.id.startsWith(REFUSED_PREFIX)) message.child.sendBy = 0;
  return parcel;
}
