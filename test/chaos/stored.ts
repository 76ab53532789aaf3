import { setTimeout as delay } from 'node:timers/promises';
import type { KvEntry, NatsConnection } from 'nats';
import type { Evidence, JournalItem } from '../audit/evidence';
import type { Client } from './client';

// What the cluster has stored, read with the plain `nats` package and none of the product's code.

const JOURNAL = 'TRANCHE_JOURNAL';
const ORDERS = 'TRANCHE_ORDERS';
const STREAMS = [JOURNAL, `KV_${ORDERS}`, 'KV_TRANCHE_CONTROL'];

interface StreamInfo {
  readonly cluster?: { readonly leader?: string; readonly replicas?: readonly { readonly current: boolean }[] };
}

/** The server that leads the journal, once every stream has a leader and all of its copies are current. */
export async function settledLeader(client: Client): Promise<string> {
  for (;;) {
    const infos = await Promise.all(
      STREAMS.map((name) => client.request<StreamInfo>(`$JS.API.STREAM.INFO.${name}`, {}, 1_000)),
    );
    if (infos.every((info) => info?.cluster?.leader && info.cluster.replicas?.every(({ current }) => current)))
      return infos[0]!.cluster!.leader!;
    await delay(100);
  }
}

/** Up to the end that the journal has now. A large record comes in pieces, and counts only with its last. */
export async function* readJournal(connection: NatsConnection): AsyncIterable<JournalItem> {
  const { state } = await (await connection.jetstreamManager()).streams.info(JOURNAL);
  const consumer = await connection.jetstream().consumers.get(JOURNAL);
  const pieces = new Map<number, Uint8Array>();
  for await (const { seq, subject, headers, data } of await consumer.consume({ max_messages: 200 })) {
    if (headers?.has('Tranche-Unfinished-After')) pieces.set(seq, Buffer.from(data));
    else {
      const earlier = (headers?.get('Tranche-Pieces').match(/\d+/g) ?? []).map((piece) => pieces.get(Number(piece))!);
      const record = JSON.parse(Buffer.concat([...earlier, data]).toString());
      yield { shard: subject.split('.').at(-1)!, position: seq, record };
    }
    if (seq >= state.last_seq) return;
  }
}

/** Watches the orders' entries. The function that it gives adds those that stand, since a watch can miss some. */
export async function watchEntries(connection: NatsConnection): Promise<() => Promise<Evidence['entries']>> {
  const bucket = await connection.jetstream().views.kv(ORDERS, { bindOnly: true });
  const seen = new Map<number, readonly [key: string, json: string]>();
  const note = (entry: KvEntry) => seen.set(entry.revision, [entry.key, entry.string()]);
  const watch = await bucket.watch();
  void (async () => {
    for await (const entry of watch) note(entry);
  })();
  return async () => {
    watch.stop();
    for await (const entry of await bucket.history()) note(entry);
    const entries = new Map<string, never[]>();
    for (const [, [key, json]] of [...seen].sort(([a], [b]) => a - b))
      entries.set(key, [...(entries.get(key) ?? []), JSON.parse(json) as never]);
    return entries;
  };
}
