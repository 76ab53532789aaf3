import {
  DiscardPolicy,
  jetstream,
  jetstreamManager,
  StorageType,
  JetStreamApiCodes,
  JetStreamApiError,
  type JetStreamManager,
} from '@nats-io/jetstream';
import { Kvm } from '@nats-io/kv';
import type { NatsConnection } from '@nats-io/transport-node';
import { ORDERS_BUCKET } from '@tranche/contracts';
import type { KeyValue, Log, Ports } from '@tranche/runtime';
import { NatsBus } from './bus';
import { systemClock } from './clock';
import { JetStreamJournal } from './journal';
import { JetStreamKeyValue } from './key-value';
import { CONTROL_BUCKET, JOURNAL_STREAM, journalSubject } from './names';

/** Short, because a write that a dying leader swallowed is only sent again after this. */
const TIMEOUT_MS = 2_000;

export function managerOf(connection: NatsConnection): Promise<JetStreamManager> {
  return jetstreamManager(connection, { timeout: TIMEOUT_MS, checkAPI: false });
}

/** Creates the journal and the buckets where they are missing. */
export async function createStore(connection: NatsConnection, replicas: number): Promise<void> {
  const manager = await managerOf(connection);
  await manager.streams.info(JOURNAL_STREAM).catch((error: unknown) => {
    if (!(error instanceof JetStreamApiError && error.code === JetStreamApiCodes.StreamNotFound)) throw error;
    // No limit of age or size: a subject that lost its last message would let a former owner write again.
    return manager.streams.add({
      name: JOURNAL_STREAM,
      subjects: [journalSubject('*')],
      storage: StorageType.File,
      discard: DiscardPolicy.New,
      num_replicas: replicas,
      allow_direct: true,
      deny_delete: true,
    });
  });
  // Direct reads may come from a follower that is behind.
  const bucket = { history: 1, replicas, storage: StorageType.File, allow_direct: false };
  await new Kvm(connection).create(ORDERS_BUCKET, { ...bucket });
  await new Kvm(connection).create(CONTROL_BUCKET, { ...bucket });
}

export async function jetStreamPorts(connection: NatsConnection, log: Log): Promise<Ports> {
  const client = jetstream(connection, { timeout: TIMEOUT_MS });
  const manager = await managerOf(connection);
  const bucket = async (name: string): Promise<KeyValue> =>
    new JetStreamKeyValue(name, await new Kvm(client).open(name, { allow_direct: false }), manager);
  return {
    journal: new JetStreamJournal(client, manager),
    entries: await bucket(ORDERS_BUCKET),
    control: await bucket(CONTROL_BUCKET),
    bus: new NatsBus(connection, log),
    clock: systemClock,
    log,
  };
}
