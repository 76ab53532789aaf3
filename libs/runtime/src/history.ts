import type { Address } from './actor';
import type { Journal } from './ports';
import { readable, type Position, type StepRecord } from './records';

export interface HistoryPage {
  /** Oldest first. */
  readonly steps: readonly StepRecord[];
  /** Where the page before this one ends; absent at the actor's first step. */
  readonly earlier?: Position;
  /** True when the earlier steps have left the journal for the archive. */
  readonly archived?: boolean;
}

/** Follows an actor's links back from a record until it has `limit` steps or is at `since`. It splits no record. */
export async function readHistory(
  journal: Journal,
  start: { shard: string; actor: Address; position: Position; since?: Position },
  limit: number,
): Promise<HistoryPage> {
  const steps: StepRecord[] = [];
  const { since = 0 } = start;
  let position = start.position;
  while (position > since && steps.length < limit) {
    const record = await journal.readAt(start.shard, position);
    if (record === undefined) return { steps, archived: true };
    const own = readable(record).steps.filter((step) => step.actor === start.actor);
    steps.unshift(...own.filter((step) => step.input !== undefined));
    position = own[0]?.previous ?? 0;
  }
  return position > since ? { steps, earlier: position } : { steps };
}
