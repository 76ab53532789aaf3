import type { NatsConnection } from '@nats-io/transport-node';
import { InputError, messageOf, orderAddress } from '@tranche/contracts';
import { historyStep } from '@tranche/engine';
import { archivedHistory, archiveJournal, backUp, openBackup, restore } from '@tranche/jetstream';
import { startNatsServer } from '@tranche/nats-server';
import { joinCluster, patiently } from '@tranche/node';
import { jsonLine, toStdout } from '@tranche/reports/stdout';
import type { Log } from '@tranche/runtime';
import { createLog } from './service';

export interface SaveFlags {
  readonly to: string;
  readonly servers?: string;
}

export interface RestoreFlags {
  readonly from: string;
  readonly servers?: string;
  readonly store?: string;
  readonly replicas?: number;
}

/** What fails here is a disk, a server or a permission, and a stack trace would not help with any of them. */
export function explained<Result>(what: string, work: Promise<Result>): Promise<Result> {
  return work.catch((error: unknown) => {
    throw error instanceof InputError ? error : new InputError(`${what} did not finish: ${messageOf(error)}`);
  });
}

export async function onServers<Result>(
  servers: string | undefined,
  work: (connection: NatsConnection, log: Log) => Promise<Result>,
): Promise<Result> {
  const log = createLog();
  const { connection } = await joinCluster({ servers }, log);
  return work(connection, log).finally(() => connection.close());
}

export async function archive({ to, servers }: SaveFlags): Promise<void> {
  const archiving = onServers(servers, (connection, log) => archiveJournal(connection, to, log));
  const { records, files } = await explained('the archive', archiving);
  console.log(records > 0 ? `archived ${records} records to ${to} (files: ${files})` : 'nothing to archive yet');
}

export async function showArchived(id: string, folder: string): Promise<void> {
  const { steps, missing } = await explained('reading the archive', archivedHistory(folder, orderAddress(id)));
  if (steps.length === 0) throw new InputError(`${folder} has no step of order ${id}: try "tranche order history"`);
  await toStdout(steps.map((step) => jsonLine(historyStep(step))));
  for (const position of missing) console.error(`warning: ${folder} lacks this order's steps up to record ${position}`);
}

export async function backup({ to, servers }: SaveFlags): Promise<void> {
  const copying = onServers(servers, (connection, log) => backUp(connection, to, log));
  console.log(`backed up the store as of ${(await explained('the backup', copying)).takenAt} to ${to}`);
}

export async function restoreBackup({ from, servers, store, replicas }: RestoreFlags): Promise<void> {
  const saved = await explained('reading the backup', openBackup(from));
  const own = store === undefined ? undefined : await startNatsServer({ store, port: 0, log: createLog() });
  const filling = onServers(own?.url ?? servers, (connection, log) =>
    patiently('restore', () => restore(connection, saved, { log, replicas })),
  );
  const { id } = await explained('the restore', filling).finally(() => own?.stop());
  console.log(`restored the store as of ${saved.takenAt}; commands acknowledged after that are not in it`);
  console.log(`a FIX venue sends no new child until you have checked the orders and set "afterRestore: ${id}" on it`);
}
