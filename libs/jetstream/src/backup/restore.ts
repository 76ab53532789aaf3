import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import type { JetStreamManager } from '@nats-io/jetstream';
import { nuid, type NatsConnection } from '@nats-io/transport-node';
import { InputError, LIMITS_BUCKET, ORDERS_BUCKET } from '@tranche/contracts';
import {
  CONFLICT,
  FORMAT_VERSION,
  LAST_RESTORE_KEY,
  type KeyValue,
  type LastRestore,
  type Log,
} from '@tranche/runtime';
import { openBucket } from '../key-value';
import { readLineFile } from '../line-file';
import { BULK_TIMEOUT_MS, managerOf } from '../manager';
import {
  ALERTS_STREAM,
  bucketStream,
  CONTROL_BUCKET,
  JOURNAL_STREAM,
  RESTORE_ID,
  SERIES_STREAM,
  STORE_ID,
} from '../names';
import { createBucket, defaultReplicas, jetStreamPorts, runningRestore, streamInfo } from '../store';
import { FILES, type Backup, type SavedEntry } from './folder';
import { restoreStream } from './stream-snapshot';

const WRITES_AT_ONCE = 256;
const REPLICA_POLL_MS = 100;
const REPLICA_PATIENCE_MS = 600_000;
/** The control bucket holds the mark of an unfinished restore, so it is made first and deleted last. */
const STREAMS = [
  JOURNAL_STREAM,
  SERIES_STREAM,
  ALERTS_STREAM,
  ...[ORDERS_BUCKET, LIMITS_BUCKET, CONTROL_BUCKET].map(bucketStream),
];

/** Fills servers that have no store. Until it has finished, nodes refuse the store, and it may be run again. */
export async function restore(
  connection: NatsConnection,
  backup: Backup & { readonly folder: string },
  { log, replicas = defaultReplicas(connection) }: { log: Log; replicas?: number },
): Promise<LastRestore> {
  const { folder, takenAt } = backup;
  const manager = await managerOf(connection, BULK_TIMEOUT_MS);
  await clearUnfinished(manager, connection.getServer());
  // The restored store will use the positions after the backup again, so it is another store to an archive.
  const id = nuid.next();
  await createBucket(connection, CONTROL_BUCKET, replicas, { [RESTORE_ID]: id });
  await assertOwnRestore(manager, id);
  await createBucket(connection, ORDERS_BUCKET, replicas);
  await createBucket(connection, LIMITS_BUCKET, replicas);
  for (const part of ['journal', 'series', 'alerts'] as const) {
    const { config: saved, state } = backup[part];
    const config = { ...saved, num_replicas: replicas, placement: undefined, metadata: { [STORE_ID]: id } };
    await restoreStream(connection, { config, state }, join(folder, FILES[part]));
  }
  const { entries, control } = await jetStreamPorts(connection, log, BULK_TIMEOUT_MS);
  await fill(entries, join(folder, FILES.entries));
  await fill(await openBucket(connection, LIMITS_BUCKET, BULK_TIMEOUT_MS), join(folder, FILES.limits));
  await fill(control, join(folder, FILES.control));
  const mark: LastRestore = { version: FORMAT_VERSION, id, takenAt };
  await putNew(control, { key: LAST_RESTORE_KEY, value: mark });
  await replicated(manager, replicas);
  await assertOwnRestore(manager, id);
  await manager.streams.update(bucketStream(CONTROL_BUCKET), { metadata: { [RESTORE_ID]: '' } });
  return mark;
}

async function clearUnfinished(manager: JetStreamManager, server: string): Promise<void> {
  const isUnfinished = (await runningRestore(manager)) !== undefined;
  for (const stream of STREAMS) {
    if (!(await streamInfo(manager, stream))) continue;
    if (!isUnfinished) {
      throw new InputError(`${server} already has a store (${stream}): restore into servers that no node has run on`);
    }
    await manager.streams.delete(stream);
  }
}

async function assertOwnRestore(manager: JetStreamManager, id: string): Promise<void> {
  if ((await runningRestore(manager)) !== id) throw new InputError('a node or another restore is using these servers');
}

/**
 * One server takes the snapshot, and the others copy it from there afterwards. They are reported as current before
 * they have begun, so the account's use of storage has to show their copies too.
 */
async function replicated(manager: JetStreamManager, replicas: number): Promise<void> {
  for (const giveUpAt = performance.now() + REPLICA_PATIENCE_MS; performance.now() < giveUpAt;) {
    const streams = await Promise.all(STREAMS.map((name) => manager.streams.info(name)));
    const bytes = streams.reduce((sum, { state }) => sum + state.bytes, 0);
    const isCurrent = streams.every(({ cluster }) => cluster?.replicas?.every(({ current }) => current) ?? true);
    if (isCurrent && (await manager.getAccountInfo()).storage >= replicas * bytes) return;
    await delay(REPLICA_POLL_MS);
  }
  throw new Error('not every server has its copy of the store');
}

async function putNew(bucket: KeyValue, { key, value }: SavedEntry): Promise<void> {
  if ((await bucket.put(key, value, 0)) === CONFLICT) throw new InputError(`something else has written ${key}`);
}

async function fill(bucket: KeyValue, file: string): Promise<void> {
  const put = (entry: SavedEntry): Promise<void> => putNew(bucket, entry);
  const batch: SavedEntry[] = [];
  for await (const line of readLineFile(file)) {
    if (batch.push(JSON.parse(line) as SavedEntry) === WRITES_AT_ONCE) await Promise.all(batch.splice(0).map(put));
  }
  await Promise.all(batch.map(put));
}
