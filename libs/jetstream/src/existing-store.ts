import type { JetStreamManager } from '@nats-io/jetstream';
import type { NatsConnection } from '@nats-io/transport-node';
import { InputError } from '@tranche/contracts';
import type { Log, Ports } from '@tranche/runtime';
import { BULK_TIMEOUT_MS, managerOf } from './manager';
import { JOURNAL_STREAM, journalSubject, STORE_ID } from './names';
import { assertNotRestoring, jetStreamPorts, streamInfo } from './store';

export interface ExistingStore extends Ports {
  readonly id: string;
  readonly manager: JetStreamManager;
  /** Those that have written to the journal. */
  readonly shards: readonly string[];
}

/** Opens a store for work in bulk, and creates nothing. */
export async function openExistingStore(connection: NatsConnection, log: Log): Promise<ExistingStore> {
  const manager = await managerOf(connection, BULK_TIMEOUT_MS);
  await assertNotRestoring(manager);
  const journal = await streamInfo(manager, JOURNAL_STREAM, { subjects_filter: journalSubject('*') });
  const id = journal?.config.metadata?.[STORE_ID];
  if (!journal || !id) throw new InputError(`there is no Tranche store on ${connection.getServer()}`);
  const shards = Object.keys(journal.state.subjects ?? {}).map((subject) => subject.slice(journalSubject('').length));
  return { ...(await jetStreamPorts(connection, log, BULK_TIMEOUT_MS)), id, manager, shards: shards.sort() };
}
