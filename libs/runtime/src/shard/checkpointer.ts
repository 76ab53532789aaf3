import { checkpointKey, FORMAT_VERSION, type ActorChanges, type Position } from '../records';
import { advanceEntry } from './advance-entry';
import type { Lifetime } from './lifetime';
import type { Recovered } from './recovery';
import type { Resident } from './resident';

/** Restating in slices keeps a large shard answering. */
const ITEMS_PER_RECORD = 1_000;
/** Shards share a journal, so to find a quiet shard's few records the store reads past all that the others wrote. */
const MAX_SPAN: Position = 5_000;

/**
 * Restates a shard's live actors in the journal, and then points recovery at the start of that.
 * It waits for as many steps as the last restatement had items, so its cost for each step is constant.
 */
export class Checkpointer {
  private stepsSince: number;
  private begunAfter: Position;
  private itemsRestated = 0;
  private current: { readonly after: Position; items: Iterator<ActorChanges> | undefined } | undefined;
  private restatementStored = false;
  private revision = 0;

  constructor(
    private readonly life: Lifetime,
    private readonly residents: ReadonlyMap<string, Resident>,
    private readonly minSteps: number,
    recovered: Pick<Recovered, 'stepCount' | 'checkpoint'>,
  ) {
    this.stepsSince = recovered.stepCount;
    this.begunAfter = recovered.checkpoint;
  }

  /** What to restate in the record that follows `after`. */
  nextSlice(after: Position, steps: number): ActorChanges[] | undefined {
    this.stepsSince += steps + 1;
    const isTailLong = this.stepsSince >= this.minSteps || after - this.begunAfter >= MAX_SPAN;
    if (!this.current && isTailLong && this.stepsSince >= this.itemsRestated) {
      this.begunAfter = after;
      this.current = { after, items: this.restate() };
      this.stepsSince = this.itemsRestated = 0;
    }
    if (!this.current?.items) return undefined;
    const slice: ActorChanges[] = [];
    while (slice.length < ITEMS_PER_RECORD && this.current.items) {
      const next = this.current.items.next();
      if (next.done) this.current.items = undefined;
      else slice.push(next.value);
    }
    this.itemsRestated += slice.length;
    return slice;
  }

  /** Call when a record with a slice is acknowledged. True while there is more to restate. */
  sliceStored(): boolean {
    this.restatementStored = this.current?.items === undefined;
    return !this.restatementStored;
  }

  publishIfCovered(covers: (position: Position) => boolean): void {
    if (!this.current || !this.restatementStored || !covers(this.current.after)) return;
    this.restatementStored = false;
    this.life.spawn(this.publish(this.current.after));
  }

  private async publish(position: Position): Promise<void> {
    const { ports, shard } = this.life;
    this.revision = await this.life.persist('write a checkpoint', () =>
      advanceEntry(ports.control, checkpointKey(shard), { version: FORMAT_VERSION, position }, this.revision),
    );
    this.current = undefined;
  }

  /** Lazy, so each item is read as its record is sealed. Whatever changes meanwhile is in the journal as steps. */
  private *restate(): Generator<ActorChanges> {
    for (const { address: actor, kind, image } of [...this.residents.values()]) {
      if (kind.storage === 'entry') {
        if (image.position > 0) yield { actor, previous: image.position };
        continue;
      }
      yield { actor, previous: image.position, state: image.state };
      for (const key of [...image.rows.keys()]) {
        if (image.rows.has(key)) yield { actor, previous: 0, rows: [[key, image.rows.get(key)]] };
      }
      for (const slot of [...image.outbox.keys()]) {
        yield { actor, previous: 0, outbox: [[slot, image.outbox.get(slot) ?? null]] };
      }
    }
  }
}
