import type { JetStreamManager } from '@nats-io/jetstream';
import type { KV } from '@nats-io/kv';
import type { Conflict, KeyValue, Revised } from '@tranche/runtime';
import { asConflict } from './conditional';
import { bucketStream } from './names';

export class JetStreamKeyValue implements KeyValue {
  constructor(
    private readonly name: string,
    private readonly bucket: KV,
    private readonly manager: JetStreamManager,
  ) {}

  async get<Value>(key: string): Promise<Revised<Value> | undefined> {
    const entry = await this.bucket.get(key);
    return entry ? { value: entry.json<Value>(), revision: entry.revision } : undefined;
  }

  put(key: string, value: unknown, revision: number): Promise<number | Conflict> {
    return this.bucket.put(key, JSON.stringify(value), { previousSeq: revision }).catch(asConflict);
  }

  /** From the stream's index of subjects, which is far quicker than a consumer that walks every entry. */
  async keys(): Promise<string[]> {
    const prefix = `$KV.${this.name}.`;
    const { state } = await this.manager.streams.info(bucketStream(this.name), { subjects_filter: `${prefix}>` });
    return Object.keys(state.subjects ?? {}).map((subject) => subject.slice(prefix.length));
  }
}
