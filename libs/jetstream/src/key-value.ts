import { Kvm } from '@nats-io/kv';
import type { NatsConnection } from '@nats-io/transport-node';
import type { Conflict, KeyValue, Revised } from '@tranche/runtime';
import { asConflict } from './conditional';
import { KeyIndex } from './key-index';
import { managerOf, TIMEOUT_MS } from './manager';
import { readKeys } from './read-keys';

export async function openBucket(connection: NatsConnection, name: string, timeoutMs = TIMEOUT_MS): Promise<KeyValue> {
  const manager = await managerOf(connection, timeoutMs);
  const bucket = await new Kvm(manager.jetstream()).open(name, { allow_direct: false });
  const index = new KeyIndex(name, manager, timeoutMs);
  return {
    async get<Value>(key: string): Promise<Revised<Value> | undefined> {
      const entry = await bucket.get(key);
      return entry ? { value: entry.json<Value>(), revision: entry.revision } : undefined;
    },
    getAll: (keys) => readKeys(connection, name, keys, timeoutMs),
    put: (key, value, revision): Promise<number | Conflict> =>
      bucket.put(key, Buffer.from(JSON.stringify(value)), { previousSeq: revision }).catch(asConflict),
    keys: (after, limit) => index.read(after, limit),
  };
}
