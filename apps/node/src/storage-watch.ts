import type { NatsConnection } from '@nats-io/transport-node';
import { refusal, type Refusal } from '@tranche/contracts';
import { managerOf } from '@tranche/jetstream';
import type { Log } from '@tranche/runtime';
import bytes from 'bytes';

/** The rest is for cancels, fills and the other steps of orders that are already live. */
const SUBMIT_SHARE = 0.8;
const POLL_MS = 500;

const inWords = (size: number): string | null => bytes.format(size, { unitSeparator: ' ' });

/**
 * Follows how full the store is. NATS tells a client its account's limit, but never a server's own limit or disk, so
 * that one has to be given.
 */
export class StorageWatch {
  usedBytes = 0;
  /** The lower of the account's limit and the given one. */
  limitBytes = Infinity;
  /** Set while there is no room for new orders. */
  refusal: Refusal | undefined;

  static async start(connection: NatsConnection, log: Log, givenLimitBytes = Infinity): Promise<StorageWatch> {
    const watch = new StorageWatch(connection, log, givenLimitBytes);
    await watch.read();
    if (watch.limitBytes === Infinity) {
      log.warn({}, 'no storage limit is known, so no room is kept for cancels: set --storage-limit');
    }
    watch.keepReading();
    return watch;
  }

  private constructor(
    private readonly connection: NatsConnection,
    private readonly log: Log,
    private readonly givenLimitBytes: number,
  ) {}

  private keepReading(): void {
    if (this.connection.isClosed()) return;
    const again = (): void => this.keepReading();
    // While the servers do not answer, the last reading stands.
    setTimeout(() => void this.read().then(again, again), POLL_MS).unref();
  }

  private async read(): Promise<void> {
    const { storage: usedBytes, limits } = await (await managerOf(this.connection)).getAccountInfo();
    const limitBytes = Math.min(limits.max_storage > 0 ? limits.max_storage : Infinity, this.givenLimitBytes);
    const isFull = usedBytes >= SUBMIT_SHARE * limitBytes;
    if (isFull && !this.refusal) this.log.error({ usedBytes, limitBytes }, 'storage is nearly full: refusing submits');
    if (!isFull && this.refusal) this.log.info({ usedBytes, limitBytes }, 'storage has room again: taking submits');
    this.usedBytes = usedBytes;
    this.limitBytes = limitBytes;
    this.refusal = isFull ? noRoom(usedBytes, limitBytes) : undefined;
  }
}

function noRoom(usedBytes: number, limitBytes: number): Refusal {
  const share = Math.floor((100 * usedBytes) / limitBytes);
  return refusal(
    'overloaded',
    `storage is ${share}% full (${inWords(usedBytes)} of ${inWords(limitBytes)}), and from ${100 * SUBMIT_SHARE}% ` +
      'no new order is taken: run "tranche archive", or raise the limit',
  );
}
