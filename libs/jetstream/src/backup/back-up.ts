import { readdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { NatsConnection } from '@nats-io/transport-node';
import { InputError, LIMITS_BUCKET } from '@tranche/contracts';
import {
  LAST_RESTORE_KEY,
  LEASE_TABLE_KEY,
  type Entry,
  type KeyValue,
  type Log,
  type Position,
  type Revised,
} from '@tranche/runtime';
import { makeFolder, writeDurably } from '../durable-file';
import { openExistingStore, type ExistingStore } from '../existing-store';
import { openBucket } from '../key-value';
import { writeLineFile } from '../line-file';
import { BULK_TIMEOUT_MS } from '../manager';
import { ALERTS_STREAM, JOURNAL_STREAM, journalSubject, SERIES_STREAM } from '../names';
import { FILES, sealBackup, type Backup, type SavedEntry } from './folder';
import { snapshotStream, type StreamDescription } from './stream-snapshot';

const READS_AT_ONCE = 64;
const MAX_ATTEMPTS = 3;

/** Copies a running store into an empty folder. */
export async function backUp(connection: NatsConnection, folder: string, log: Log): Promise<Backup> {
  await openExistingStore(connection, log);
  await makeFolder(folder);
  if ((await readdir(folder)).length > 0) throw new InputError(`${folder} is not empty: give each backup a new folder`);
  try {
    for (let attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
      const backup = await copy(connection, await openExistingStore(connection, log), folder);
      if (backup) return await sealBackup(folder, backup).then(() => backup);
      log.warn({}, 'the store was archived or given new settings meanwhile: starting again');
    }
    throw new InputError('the journal kept being archived during the backup: run one after the other');
  } catch (error) {
    await Promise.all(Object.values(FILES).map((name) => rm(join(folder, name), { force: true })));
    throw error;
  }
}

/**
 * The order makes it consistent. Entries are read after the checkpoints, so none is behind them, and the journal
 * after the entries, so none is ahead of it. All shards share one stream, so its snapshot cuts them at one instant.
 */
async function copy(connection: NatsConnection, store: ExistingStore, folder: string): Promise<Backup | undefined> {
  const oldest = await oldestMessages(store);
  const controlKeys = await lastingKeys(store);
  await saveBucket(store.control, controlKeys, join(folder, FILES.control));
  const isControlWhole = (await lastingKeys(store)).length === controlKeys.length;
  // A snapshot of a bucket would miss the keys that are overwritten while it is being taken.
  const keys = await store.entries.keys();
  const newestEntry = await saveBucket(store.entries, keys, join(folder, FILES.entries));
  const limits = await openBucket(connection, LIMITS_BUCKET, BULK_TIMEOUT_MS);
  await saveBucket(limits, await limits.keys(), join(folder, FILES.limits));
  const takenAt = new Date().toISOString();
  const snapshot = (stream: string, file: string): Promise<StreamDescription> =>
    snapshotStream(connection, stream, (chunks) => writeDurably(join(folder, file), chunks));
  // Like entries, alerts follow the journal, and recovery adds those that came after this.
  const alerts = await snapshot(ALERTS_STREAM, FILES.alerts);
  const journal = await snapshot(JOURNAL_STREAM, FILES.journal);
  // Last, so that it has every bar and signal that the journal counts as stored. It drops those that come again.
  const series = await snapshot(SERIES_STREAM, FILES.series);
  if (newestEntry > journal.state.last_seq) throw new Error('the server that gave the journal is behind the others');
  const isUnpurged = String(await oldestMessages(store)) === String(oldest);
  return isUnpurged && isControlWhole ? { takenAt, journal, series, alerts } : undefined;
}

async function lastingKeys({ control }: ExistingStore): Promise<string[]> {
  return (await control.keys()).filter((key) => key !== LEASE_TABLE_KEY && key !== LAST_RESTORE_KEY);
}

/** An archive run purges from the oldest end, so these change if one has taken records that the backup needs. */
function oldestMessages({ manager, shards }: ExistingStore): Promise<(Position | undefined)[]> {
  return Promise.all(
    shards.map(async (shard) => {
      const query = { seq: 1, next_by_subj: journalSubject(shard) };
      return (await manager.streams.getMessage(JOURNAL_STREAM, query))?.seq;
    }),
  );
}

/** Gives the latest journal position that a saved value names. */
async function saveBucket(bucket: KeyValue, keys: readonly string[], file: string): Promise<Position> {
  let newest = 0;
  function lineOf(key: string, stored: Revised<Partial<Entry>> | undefined): string {
    if (stored === undefined) throw new Error(`the key ${key} is listed, but has no value`);
    newest = Math.max(newest, stored.value.position ?? 0);
    return `${JSON.stringify({ key, value: stored.value } satisfies SavedEntry)}\n`;
  }
  async function* chunks(): AsyncIterable<string> {
    for (let start = 0; start < keys.length; start += READS_AT_ONCE) {
      const batch = keys.slice(start, start + READS_AT_ONCE);
      const values = await bucket.getAll<Partial<Entry>>(batch);
      yield batch.map((key, index) => lineOf(key, values[index])).join('');
    }
  }
  await writeLineFile(file, chunks());
  return newest;
}
