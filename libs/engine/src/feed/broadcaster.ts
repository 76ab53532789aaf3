import { InputError, type Micros, type Setup } from '@tranche/contracts';
import { Market } from '@tranche/market';
import { sleep, Stopped, type Ports } from '@tranche/runtime';
import { readCluster } from '../deployment';
import { shardRouter, storedDirectory, type Directory } from '../router';
import type { CallShard, ShardCall, ShardStatus } from '../shard-calls';
import { MONITORING_SHARD, type Topology } from '../topology';
import type { FeedAnswer, Frame, Sync } from './frames';
import type { Cut } from './tape-cursor';

const RETRY_MS = 20;
/** Frames are safe to repeat, so an owner that has gone silent is not waited for. */
export const FRAME_PATIENCE_MS = 500;
const INSTRUMENTS_PER_SYNC = 100;
const LOOK_FOR_MONITORING_MS = 1_000;

export type FeedPorts = Pick<Ports, 'bus' | 'clock' | 'control' | 'log'>;

export interface FeedIdentity {
  readonly deploymentId: string;
  readonly feedId: string;
}

export interface Pace {
  readonly nextDeadline: Micros;
  readonly busy: boolean;
}

export async function statusOfShards(
  ports: FeedPorts,
  topology: Topology,
  isStopped: () => boolean,
): Promise<ShardStatus[]> {
  const callShard = shardRouter(ports, storedDirectory(ports), FRAME_PATIENCE_MS);
  return Promise.all(
    topology.shards.map(({ id }) => insist<ShardStatus>({ ports, callShard, isStopped }, id, { type: 'status' })),
  );
}

/** Empty where no node runs that shard, which the feed does not wait for. */
export async function statusOfMonitoring(ports: FeedPorts): Promise<ShardStatus[]> {
  const directory = storedDirectory(ports);
  await directory.refresh?.();
  if (directory.ownerOf(MONITORING_SHARD) === undefined) return [];
  const outcome = await shardRouter(ports, directory)<ShardStatus>(MONITORING_SHARD, { type: 'status' });
  return outcome.kind === 'answered' ? [outcome.body] : [];
}

interface Line {
  readonly ports: FeedPorts;
  readonly callShard: CallShard;
  readonly isStopped: () => boolean;
}

async function insist<Body>({ ports, callShard, isStopped }: Line, shard: string, call: ShardCall): Promise<Body> {
  for (let attempt = 0; !isStopped(); attempt++) {
    const outcome = await callShard<Body>(shard, call);
    if (outcome.kind === 'answered') return outcome.body;
    if (attempt === 5) ports.log.warn({ shard }, 'the feed is waiting for a shard; is a node running its role?');
    await sleep(ports.clock, RETRY_MS);
  }
  throw new Stopped();
}

/** Gives every shard each frame, and goes on only when all have it. A shard that changes hands misses nothing. */
export class Broadcaster {
  /** The market before the frame in flight: what a shard that has just started needs. */
  readonly market: Market;
  private readonly line: Line;
  private readonly callOverBus: CallShard;
  private lookForMonitoringAt = -Infinity;

  constructor(
    ports: FeedPorts,
    private readonly topology: Topology,
    private readonly setup: Setup,
    private readonly identity: FeedIdentity,
    isStopped: () => boolean,
    private readonly directory: Directory = storedDirectory(ports),
  ) {
    this.market = new Market(setup, () => undefined);
    this.line = { ports, callShard: shardRouter(ports, this.directory, FRAME_PATIENCE_MS), isStopped };
    this.callOverBus = shardRouter(ports, { ownerOf: (shard) => directory.ownerOf(shard) }, FRAME_PATIENCE_MS);
  }

  /** Takes events that every shard has had. */
  skip({ tape }: Cut): void {
    for (let offset = 0; offset < tape.length; offset += tape[offset]!) this.market.apply(tape, offset);
    this.market.release();
  }

  async send(cut: Cut, time: Micros): Promise<Pace> {
    const frame: Frame = { type: 'frame', ...this.identity, ...cut, time };
    const sending = Promise.all(this.topology.shards.map(({ id }) => this.sendTo(id, frame)));
    const [paces] = await Promise.all([sending, this.sendToMonitoring(frame)]);
    this.skip(cut);
    await this.letMessagesLand();
    return {
      nextDeadline: Math.min(...paces.map(({ nextDeadline }) => nextDeadline)),
      busy: paces.some(({ busy }) => busy),
    };
  }

  /**
   * Frames reach shards in this process at once, while their messages to each other cross the bus. One round trip
   * behind those messages keeps market time from running ahead of them, and lets the process do its other work.
   */
  private async letMessagesLand(): Promise<void> {
    const local = this.topology.shards.find(({ id }) => this.directory.here?.(id));
    if (local) await this.callOverBus(local.id, { type: 'ping' });
  }

  /** Trading goes on without that shard when no node has its role. */
  private async sendToMonitoring(frame: Frame): Promise<void> {
    const { directory, line } = this;
    const hasNoOwner = (): boolean => directory.ownerOf(MONITORING_SHARD) === undefined;
    if (hasNoOwner() && line.ports.clock.now() >= this.lookForMonitoringAt) {
      await directory.refresh?.();
      this.lookForMonitoringAt = line.ports.clock.now() + LOOK_FOR_MONITORING_MS;
    }
    if (hasNoOwner()) return;
    const isStopped = (): boolean => line.isStopped() || hasNoOwner();
    await this.sendTo(MONITORING_SHARD, frame, { ...line, isStopped }).catch((error: unknown) => {
      if (!(error instanceof Stopped)) throw error;
    });
  }

  private async sendTo(shard: string, frame: Frame, line = this.line): Promise<Pace> {
    for (;;) {
      const answer = await insist<FeedAnswer>(line, shard, frame);
      if (answer.status === 'taken') return { nextDeadline: answer.nextDeadline ?? Infinity, busy: answer.busy };
      await (answer.status === 'needs-sync'
        ? this.sync(shard, frame.from, line)
        : awaitDeployment(line.ports, this.identity));
    }
  }

  private async sync(shard: string, from: number, line: Line): Promise<void> {
    for (const sync of syncsOf(this.market, this.setup, this.identity, from)) await insist(line, shard, sync);
  }
}

/** The market as it is now, in as many calls as it takes. */
export function syncsOf(market: Market, { instruments }: Setup, identity: FeedIdentity, from: number): Sync[] {
  const all = instruments.map((_, index) => market.snapshotOf(index));
  const syncs: Sync[] = [];
  for (let start = 0; start === 0 || start < all.length; start += INSTRUMENTS_PER_SYNC) {
    const end = start + INSTRUMENTS_PER_SYNC;
    syncs.push({ type: 'sync', ...identity, from, start, snapshots: all.slice(start, end), last: end >= all.length });
  }
  return syncs;
}

/** Gives a shard time to open with the feed's settings, unless others have replaced them. */
export async function awaitDeployment({ control, clock }: FeedPorts, { deploymentId }: FeedIdentity): Promise<void> {
  await sleep(clock, RETRY_MS);
  const cluster = await readCluster(control).catch(() => undefined);
  const isReplaced = cluster !== undefined && cluster.deployment?.id !== deploymentId;
  if (isReplaced) throw new InputError('another scenario has been loaded into this cluster');
}
