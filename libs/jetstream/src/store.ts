import {
  DiscardPolicy,
  jetstream,
  StorageType,
  JetStreamApiCodes,
  JetStreamApiError,
  type JetStreamManager,
  type StreamInfo,
  type StreamInfoRequestOptions,
} from '@nats-io/jetstream';
import { Kvm } from '@nats-io/kv';
import { nuid, type NatsConnection } from '@nats-io/transport-node';
import { InputError, LIMITS_BUCKET, ORDERS_BUCKET } from '@tranche/contracts';
import type { Log, Ports } from '@tranche/runtime';
import { createAlertStream } from './alerts/alert-stream';
import { NatsBus } from './bus';
import { systemClock } from './clock';
import { JetStreamJournal } from './journal';
import { openBucket } from './key-value';
import { managerOf, TIMEOUT_MS } from './manager';
import {
  ALERTS_STREAM,
  bucketStream,
  CONTROL_BUCKET,
  JOURNAL_STREAM,
  journalSubject,
  RESTORE_ID,
  SERIES_STREAM,
  STORE_ID,
} from './names';
import { createSeriesStream } from './series';

const CLUSTER_REPLICAS = 3;

export function defaultReplicas(connection: NatsConnection): number {
  return connection.info?.cluster ? CLUSTER_REPLICAS : 1;
}

/** Undefined where there is no such stream. */
export function streamInfo(
  manager: JetStreamManager,
  name: string,
  options?: Partial<StreamInfoRequestOptions>,
): Promise<StreamInfo | undefined> {
  return manager.streams.info(name, options).catch((error: unknown) => {
    if (error instanceof JetStreamApiError && error.code === JetStreamApiCodes.StreamNotFound) return undefined;
    throw error;
  });
}

/** The id of a restore that has begun and not finished. */
export async function runningRestore(manager: JetStreamManager): Promise<string | undefined> {
  return (await streamInfo(manager, bucketStream(CONTROL_BUCKET)))?.config.metadata?.[RESTORE_ID] || undefined;
}

export async function assertNotRestoring(manager: JetStreamManager): Promise<void> {
  if (!(await runningRestore(manager))) return;
  throw new InputError('a restore into these servers has not finished: wait for it, or run "tranche restore" again');
}

export async function createBucket(
  connection: NatsConnection,
  name: string,
  replicas: number,
  metadata?: Record<string, string>,
): Promise<void> {
  // Direct reads may come from a follower that is behind.
  await new Kvm(connection).create(name, {
    history: 1,
    replicas,
    storage: StorageType.File,
    allow_direct: false,
    metadata,
  });
}

/** Creates the streams and the buckets where they are missing. */
export async function createStore(connection: NatsConnection, replicas = defaultReplicas(connection)): Promise<void> {
  const manager = await managerOf(connection);
  // Whoever creates this bucket has the servers: a node and a restore that start together do not both go on.
  await createBucket(connection, CONTROL_BUCKET, replicas);
  await assertNotRestoring(manager);
  await createBucket(connection, ORDERS_BUCKET, replicas);
  await createBucket(connection, LIMITS_BUCKET, replicas);
  if (!(await streamInfo(manager, ALERTS_STREAM))) await createAlertStream(manager, replicas);
  if (!(await streamInfo(manager, SERIES_STREAM))) await createSeriesStream(manager, replicas);
  if (await streamInfo(manager, JOURNAL_STREAM)) return;
  // No limit of age or size: a subject that lost its last message would let a former owner write again.
  await manager.streams.add({
    name: JOURNAL_STREAM,
    subjects: [journalSubject('*')],
    storage: StorageType.File,
    discard: DiscardPolicy.New,
    num_replicas: replicas,
    allow_direct: true,
    deny_delete: true,
    metadata: { [STORE_ID]: nuid.next() },
  });
}

export async function jetStreamPorts(connection: NatsConnection, log: Log, timeout = TIMEOUT_MS): Promise<Ports> {
  const client = jetstream(connection, { timeout });
  const manager = await managerOf(connection, timeout);
  return {
    journal: new JetStreamJournal(client, manager),
    entries: await openBucket(connection, ORDERS_BUCKET, timeout),
    control: await openBucket(connection, CONTROL_BUCKET, timeout),
    bus: new NatsBus(connection, log),
    clock: systemClock,
    log,
  };
}
