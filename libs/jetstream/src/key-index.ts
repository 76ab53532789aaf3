import type { JetStreamManager } from '@nats-io/jetstream';
import { EmptyBTree, type default as BTree } from 'sorted-btree';
import { bucketPrefix, bucketStream } from './names';

/** Few enough that commands are answered between them. */
const WRITES_AT_ONCE = 2_048;
const FORGET_AFTER_MS = 300_000;

/**
 * A bucket's keys in order, kept while they are in use and brought up to date from the writes since. Keys are never
 * removed. The server's own list of subjects will not do: a large one holds up the whole connection for seconds.
 */
export class KeyIndex {
  // Its class is a CommonJS default export, which Node and bundlers import differently.
  private readonly keys = EmptyBTree.clone() as BTree<string, undefined>;
  /** Every key written up to here is known. */
  private sequence = 0;
  private updating: Promise<unknown> = Promise.resolve();
  private nextUpdate: Promise<void> | undefined;
  private forgetting: NodeJS.Timeout | undefined;
  private readonly stream: string;
  private readonly prefix: string;

  constructor(
    bucket: string,
    private readonly manager: JetStreamManager,
    private readonly timeoutMs: number,
  ) {
    this.stream = bucketStream(bucket);
    this.prefix = bucketPrefix(bucket);
  }

  async read(after = '', limit = Infinity): Promise<string[]> {
    await this.catchUp();
    const page: string[] = [];
    for (const key of this.keys.keys(after)) if (key !== after && page.push(key) === limit) break;
    return page;
  }

  /** Callers that arrive during an update share the one after it, so each sees every key written before its call. */
  private catchUp(): Promise<void> {
    if (this.nextUpdate) return this.nextUpdate;
    this.nextUpdate = this.updating.then(() => {
      this.nextUpdate = undefined;
      clearTimeout(this.forgetting);
      return this.update();
    });
    this.updating = Promise.allSettled([this.nextUpdate]).then(() => {
      this.forgetting = setTimeout(() => this.forget(), FORGET_AFTER_MS).unref();
    });
    return this.nextUpdate;
  }

  private forget(): void {
    this.keys.clear();
    this.sequence = 0;
  }

  private async update(): Promise<void> {
    const { last_seq: last, num_subjects: count = 0 } = (await this.manager.streams.info(this.stream)).state;
    if (count > this.keys.size) await this.readWritesThrough(last);
    else this.sequence = last;
  }

  private async readWritesThrough(last: number): Promise<void> {
    const options = { opt_start_seq: this.sequence + 1, headers_only: true };
    const consumer = await this.manager.jetstream().consumers.get(this.stream, options);
    const writes = await consumer.consume({ max_messages: WRITES_AT_ONCE });
    const silence = setTimeout(() => writes.stop(), this.timeoutMs);
    try {
      for await (const { subject, info } of writes) {
        silence.refresh();
        this.keys.set(subject.slice(this.prefix.length), undefined);
        this.sequence = info.streamSequence;
        // A write that was replaced meanwhile lies past `last`, and a replica that lags runs out before it.
        if (info.pending === 0 && this.sequence >= last) return;
      }
      throw new Error(`the store stopped giving the keys of ${this.stream}`);
    } finally {
      clearTimeout(silence);
      // The server removes one that is left behind.
      consumer.delete().catch(() => undefined);
    }
  }
}
