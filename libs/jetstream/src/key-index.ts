import type { JetStreamManager } from '@nats-io/jetstream';
import { bucketPrefix, bucketStream } from './names';

/** Reading one write costs about as much as listing this many keys. */
const KEYS_PER_WRITE = 50;
const MAX_WRITES_TO_READ = 4_096;
const FORGET_AFTER_MS = 300_000;

/**
 * A bucket's keys in order. NATS can only list them all, which paging through orders would do for every page. So the
 * list is kept while it is in use, and brought up to date from the writes since. Keys are never removed.
 */
export class KeyIndex {
  private keys: string[] = [];
  private sequence = 0;
  private updating: Promise<unknown> = Promise.resolve();
  private nextUpdate: Promise<readonly string[]> | undefined;
  private forgetting: NodeJS.Timeout | undefined;
  private readonly stream: string;
  private readonly prefix: string;

  constructor(
    bucket: string,
    private readonly manager: JetStreamManager,
    /** Has the patience to list a large bucket. */
    private readonly lister: JetStreamManager,
  ) {
    this.stream = bucketStream(bucket);
    this.prefix = bucketPrefix(bucket);
  }

  /** Callers that arrive during an update share the one after it, so each sees every key written before its call. */
  read(): Promise<readonly string[]> {
    if (this.nextUpdate) return this.nextUpdate;
    this.nextUpdate = this.updating.then(() => {
      this.nextUpdate = undefined;
      clearTimeout(this.forgetting);
      return this.update();
    });
    this.updating = Promise.allSettled([this.nextUpdate]).then(() => {
      this.forgetting = setTimeout(() => (this.keys = []), FORGET_AFTER_MS).unref();
    });
    return this.nextUpdate;
  }

  private async update(): Promise<readonly string[]> {
    const { last_seq: last, num_subjects: count = 0 } = (await this.manager.streams.info(this.stream)).state;
    const isWorthReading = last - this.sequence <= Math.min(this.keys.length / KEYS_PER_WRITE, MAX_WRITES_TO_READ);
    if (count > this.keys.length && isWorthReading) await this.addWritesThrough(last);
    // A write that was replaced meanwhile could not be read, and the count shows that its key is missing.
    if (count > this.keys.length) await this.listAll();
    this.sequence = last;
    return this.keys;
  }

  private async addWritesThrough(last: number): Promise<void> {
    const reads = Array.from({ length: last - this.sequence }, (_, index) =>
      this.manager.streams.getMessage(this.stream, { seq: last - index }),
    );
    const written = (await Promise.all(reads)).flatMap((write) => write?.subject.slice(this.prefix.length) ?? []);
    this.keys = sortedOnce(this.keys.concat(written));
  }

  /** From the stream's index of subjects, which is far quicker than a consumer that walks every entry. */
  private async listAll(): Promise<void> {
    const { state } = await this.lister.streams.info(this.stream, { subjects_filter: `${this.prefix}>` });
    this.keys = sortedOnce(Object.keys(state.subjects ?? {}).map((subject) => subject.slice(this.prefix.length)));
  }
}

const sortedOnce = (keys: string[]): string[] => keys.sort().filter((key, index) => key !== keys[index - 1]);
