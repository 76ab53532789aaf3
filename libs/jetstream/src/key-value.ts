import type { KV } from '@nats-io/kv';
import type { Conflict, KeyValue, Revised } from '@tranche/runtime';
import { asConflict } from './conditional';
import type { KeyIndex } from './key-index';

export class JetStreamKeyValue implements KeyValue {
  constructor(
    private readonly bucket: KV,
    private readonly index: KeyIndex,
  ) {}

  async get<Value>(key: string): Promise<Revised<Value> | undefined> {
    const entry = await this.bucket.get(key);
    return entry ? { value: entry.json<Value>(), revision: entry.revision } : undefined;
  }

  put(key: string, value: unknown, revision: number): Promise<number | Conflict> {
    return this.bucket.put(key, Buffer.from(JSON.stringify(value)), { previousSeq: revision }).catch(asConflict);
  }

  keys(): Promise<readonly string[]> {
    return this.index.read();
  }
}
