import { InputError, type Micros, type Setup } from '@tranche/contracts';
import { Market } from '@tranche/market';
import { sleep, Stopped, type Ports } from '@tranche/runtime';
import { readCluster } from '../deployment';
import { shardRouter, storedDirectory } from '../router';
import type { CallShard, ShardCall, ShardStatus } from '../shard-calls';
import type { Topology } from '../topology';
import type { FeedAnswer, Frame } from './frames';
import type { Cut } from './tape-cursor';

const RETRY_MS = 20;
/** Frames are safe to repeat, so an owner that has gone silent is not waited for. */
const PATIENCE_MS = 500;
const INSTRUMENTS_PER_SYNC = 100;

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
  const callShard = shardRouter(ports, storedDirectory(ports), PATIENCE_MS);
  return Promise.all(
    topology.shards.map(({ id }) => insist<ShardStatus>({ ports, callShard, isStopped }, id, { type: 'status' })),
  );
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

  constructor(
    ports: FeedPorts,
    private readonly topology: Topology,
    private readonly setup: Setup,
    private readonly identity: FeedIdentity,
    isStopped: () => boolean,
  ) {
    this.market = new Market(setup, () => undefined);
    this.line = { ports, callShard: shardRouter(ports, storedDirectory(ports), PATIENCE_MS), isStopped };
  }

  /** Takes events that every shard has had. */
  skip({ tape }: Cut): void {
    for (let offset = 0; offset < tape.length; offset += tape[offset]!) this.market.apply(tape, offset);
    this.market.release();
  }

  async send(cut: Cut, time: Micros): Promise<Pace> {
    const frame: Frame = { type: 'frame', ...this.identity, ...cut, time };
    const paces = await Promise.all(this.topology.shards.map(({ id }) => this.sendTo(id, frame)));
    this.skip(cut);
    return {
      nextDeadline: Math.min(...paces.map(({ nextDeadline }) => nextDeadline)),
      busy: paces.some(({ busy }) => busy),
    };
  }

  private async sendTo(shard: string, frame: Frame): Promise<Pace> {
    for (;;) {
      const answer = await insist<FeedAnswer>(this.line, shard, frame);
      if (answer.status === 'taken') return { nextDeadline: answer.nextDeadline ?? Infinity, busy: answer.busy };
      await (answer.status === 'needs-sync' ? this.sync(shard, frame.from) : this.awaitDeployment());
    }
  }

  private async sync(shard: string, from: number): Promise<void> {
    const count = this.setup.instruments.length;
    for (let start = 0; start === 0 || start < count; start += INSTRUMENTS_PER_SYNC) {
      const end = Math.min(count, start + INSTRUMENTS_PER_SYNC);
      const snapshots = Array.from({ length: end - start }, (_, index) => this.market.snapshotOf(start + index));
      await insist(this.line, shard, { type: 'sync', ...this.identity, from, start, snapshots, last: end === count });
    }
  }

  private async awaitDeployment(): Promise<void> {
    const { control, clock } = this.line.ports;
    await sleep(clock, RETRY_MS);
    const cluster = await readCluster(control).catch(() => undefined);
    const isReplaced = cluster !== undefined && cluster.deployment?.id !== this.identity.deploymentId;
    if (isReplaced) throw new InputError('another scenario has been loaded into this cluster');
  }
}
