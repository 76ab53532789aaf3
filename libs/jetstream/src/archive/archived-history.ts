import { clusterTopology } from '@tranche/engine';
import { readable, type Address, type Position, type StepRecord, type StoredRecord } from '@tranche/runtime';
import { readLineFile } from '../line-file';
import { openArchive, segmentsOf } from './folder';

export interface ArchivedHistory {
  /** Oldest first. */
  readonly steps: readonly StepRecord[];
  /** Records that these steps link back to and that the folder lacks. */
  readonly missing: readonly Position[];
}

/** Reads an actor's steps from an archive folder, with no server. */
export async function archivedHistory(folder: string, actor: Address): Promise<ArchivedHistory> {
  const shard = clusterTopology((await openArchive(folder)).shardCount).shardOf(actor);
  const mention = JSON.stringify(actor);
  const steps: StepRecord[] = [];
  const missing: Position[] = [];
  let last = 0;
  for (const file of await segmentsOf(folder, shard)) {
    // A damaged file shows only at its end, so nothing in it is believed before that.
    const mentions: string[] = [];
    for await (const line of readLineFile(file)) if (line.includes(mention)) mentions.push(line);
    for (const line of mentions) {
      const { position, record } = JSON.parse(line) as StoredRecord;
      const own = readable(record).steps.filter((step) => step.actor === actor);
      if (own[0] === undefined || position <= last) continue;
      if (own[0].previous !== last) missing.push(own[0].previous);
      steps.push(...own.filter((step) => step.input !== undefined));
      last = position;
    }
  }
  return { steps, missing };
}
