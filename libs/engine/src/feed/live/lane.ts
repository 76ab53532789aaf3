import type { Micros } from '@tranche/contracts';
import { sleep } from '@tranche/runtime';
import type { CallShard } from '../../shard-calls';
import type { FeedIdentity, FeedPorts } from '../broadcaster';
import type { FeedAnswer, Frame, Sync } from '../frames';
import type { Backlog } from './backlog';

const RETRY_MS = 20;

export interface LaneOptions {
  readonly ports: FeedPorts;
  readonly identity: FeedIdentity;
  readonly backlog: Backlog;
  readonly callShard: CallShard;
  readonly wallClock: () => Micros;
  /** The market as of the backlog's end. */
  readonly syncs: () => readonly Sync[];
  /** Throws if the cluster has moved on to another scenario or feed. */
  readonly onRefused: () => Promise<void>;
  readonly onFailure: (error: unknown) => void;
}

/** The way to one shard. It has one frame in flight, and the next holds whatever came meanwhile. */
export class Lane {
  /** The first event that the shard is not known to have. */
  position = 0;
  private isSending = false;
  private isDown = false;

  constructor(
    readonly shard: string,
    private readonly options: LaneOptions,
  ) {}

  /** Sends what is new, or else an empty frame as a sign of life. */
  send(): void {
    if (this.isSending) return;
    this.isSending = true;
    this.catchUp().catch(this.options.onFailure);
  }

  /** A shard that does not take a call is left until the next `send`. */
  private async catchUp(): Promise<void> {
    let isMoving: boolean;
    do isMoving = (await this.sendFrame()) ?? ((await this.sync()) && (await this.sendFrame()) === true);
    while (isMoving && this.position < this.options.backlog.end);
    if (!isMoving) await sleep(this.options.ports.clock, RETRY_MS);
    this.isSending = false;
  }

  /** Whether the shard has taken it; undefined if it needs a sync first. */
  private async sendFrame(): Promise<boolean | undefined> {
    const { backlog, identity, wallClock } = this.options;
    const cut = backlog.read(this.position);
    if (cut === undefined) return undefined;
    const { next, ...events } = cut;
    const status = await this.call({ type: 'frame', ...identity, ...events, time: wallClock() });
    if (status === 'taken') this.position = next;
    return status === 'needs-sync' ? undefined : status === 'taken';
  }

  private async sync(): Promise<boolean> {
    const syncs = this.options.syncs();
    for (const sync of syncs) if ((await this.call(sync)) !== 'needs-sync') return false;
    this.position = syncs[0]!.from;
    return true;
  }

  private async call(call: Frame | Sync): Promise<FeedAnswer['status'] | undefined> {
    const { callShard, onRefused, ports } = this.options;
    const outcome = await callShard<FeedAnswer>(this.shard, call);
    const status = outcome.kind === 'answered' ? outcome.body.status : undefined;
    if (status === undefined && !this.isDown)
      ports.log.warn({ shard: this.shard }, 'a shard does not answer the live feed, which goes on without it');
    this.isDown = status === undefined;
    if (status === 'other-deployment') await onRefused();
    return status;
  }
}
