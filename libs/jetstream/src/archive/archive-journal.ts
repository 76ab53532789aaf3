import { dirname } from 'node:path';
import type { NatsConnection } from '@nats-io/transport-node';
import { InputError } from '@tranche/contracts';
import { readCluster } from '@tranche/engine';
import { checkpointKey, readable, type Checkpoint, type Log, type Position } from '@tranche/runtime';
import { makeFolder } from '../durable-file';
import { openExistingStore, type ExistingStore } from '../existing-store';
import { readLineFile, writeLineFile } from '../line-file';
import { JOURNAL_STREAM, journalSubject } from '../names';
import { claimArchive, segmentPath } from './folder';

/** Bounds the memory of a run, and the work that an interrupted one repeats. */
const SEGMENT_CHARACTERS = 32 * 1024 * 1024;

export interface Archived {
  readonly records: number;
  readonly files: number;
}

/** Whole records that follow each other, from the oldest that the journal has of a shard. */
interface Segment {
  readonly first: Position;
  last: Position;
  readonly lines: string[];
}

/** Moves the records that recovery no longer reads into files. Each file is synced and read back before its purge. */
export async function archiveJournal(connection: NatsConnection, folder: string, log: Log): Promise<Archived> {
  const store = await openExistingStore(connection, log);
  const cluster = await readCluster(store.control);
  if (cluster === undefined) throw new InputError('no node has run on this store yet');
  await claimArchive(folder, { store: store.id, shardCount: cluster.shardCount });
  const archived = { records: 0, files: 0 };
  for (const shard of store.shards) {
    const through = await purgeableThrough(store, shard);
    for (let segment; (segment = await readSegment(store, shard, segment?.last ?? 0, through));) {
      const file = segmentPath(folder, shard, segment.first, segment.last);
      await writeVerified(file, segment.lines);
      await store.manager.streams.purge(JOURNAL_STREAM, { filter: journalSubject(shard), seq: segment.last + 1 });
      log.info({ file, records: segment.lines.length }, 'archived');
      archived.records += segment.lines.length;
      archived.files++;
    }
  }
  return archived;
}

/** The last record stays whatever the checkpoint says: an emptied subject would let a former owner write again. */
async function purgeableThrough({ control, journal }: ExistingStore, shard: string): Promise<Position> {
  const checkpoint = await control.get<Checkpoint>(checkpointKey(shard));
  const { lastRecord } = await journal.end(shard);
  return Math.min(checkpoint ? readable(checkpoint.value).position : 0, lastRecord - 1);
}

async function readSegment(
  { journal }: ExistingStore,
  shard: string,
  after: Position,
  through: Position,
): Promise<Segment | undefined> {
  let segment: Segment | undefined;
  let characters = 0;
  for await (const stored of journal.read(shard, after, through)) {
    const before = readable(stored.record).after;
    // A purge takes all that is older too, so a record that the read passed over would be lost.
    const skipped = segment ? before !== segment.last : before > 0 && (await journal.readAt(shard, before));
    if (skipped) throw new InputError(`the journal of ${shard} changed while it was read: run the archive again`);
    const line = JSON.stringify(stored);
    segment ??= { first: stored.position, last: stored.position, lines: [] };
    segment.last = stored.position;
    segment.lines.push(line);
    if ((characters += line.length) >= SEGMENT_CHARACTERS) break;
  }
  return segment;
}

async function writeVerified(file: string, lines: readonly string[]): Promise<void> {
  await makeFolder(dirname(file));
  await writeLineFile(file, [`${lines.join('\n')}\n`]);
  const readBack: string[] = [];
  for await (const line of readLineFile(file)) readBack.push(line);
  if (readBack.length === lines.length && readBack.every((line, index) => line === lines[index])) return;
  throw new InputError(`${file} does not read back as it was written, so its records stay in the journal`);
}
