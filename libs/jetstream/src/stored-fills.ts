import type { NatsConnection } from '@nats-io/transport-node';
import { InputError, type FillEvent, type Micros, type TradingEvent } from '@tranche/contracts';
import { readable, type Log, type Position, type StoredRecord } from '@tranche/runtime';
import { openArchive, segmentsOf } from './archive/folder';
import { openExistingStore, type ExistingStore } from './existing-store';
import { readLineFile } from './line-file';

export interface FillQuery {
  /** Where `tranche archive` has put the older records. */
  readonly archive?: string | undefined;
  /** Fills before this time are not needed, so their records may be missing. */
  readonly from: Micros;
}

async function* recordsOf(
  store: ExistingStore,
  shard: string,
  end: Position,
  archive?: string,
): AsyncIterable<StoredRecord> {
  let last = 0;
  for (const file of archive === undefined ? [] : await segmentsOf(archive, shard)) {
    for await (const line of readLineFile(file)) {
      const stored = JSON.parse(line) as StoredRecord;
      if (stored.position <= last) continue;
      last = stored.position;
      yield stored;
    }
  }
  yield* store.journal.read(shard, last, end);
}

/** The fills that the venues have journalled, a record's at a time. It refuses where a record that may hold one is missing. */
export async function* storedFills(
  connection: NatsConnection,
  { archive, from }: FillQuery,
  log: Log,
): AsyncIterable<FillEvent[]> {
  const store = await openExistingStore(connection, log);
  if (archive !== undefined && (await openArchive(archive)).store !== store.id)
    throw new InputError(`${archive} is the archive of another store, or of this one before it was restored`);
  for (const shard of store.shards.filter((id) => id.startsWith('venue-'))) {
    const { lastRecord } = await store.journal.end(shard);
    let last = 0;
    let afterGap = false;
    for await (const { position, record } of recordsOf(store, shard, lastRecord, archive)) {
      afterGap ||= readable(record).after !== last;
      if (afterGap && (record.time ?? Infinity) < from) afterGap = false;
      last = position;
      const events = record.steps.flatMap((step) => (step.events ?? []) as TradingEvent[]);
      const fills = events.filter((event) => event.type === 'fill');
      if (fills.length > 0) yield fills;
    }
    if (afterGap)
      throw new InputError('some fills may have left the journal: name its folder with --archive, or a later --day');
    if (last < lastRecord) throw new InputError('the server that gave the journal is behind the others: try again');
  }
}
