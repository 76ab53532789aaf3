import { MILLISECOND, type Micros, type Setup, type Tape } from '@tranche/contracts';
import { Market } from '@tranche/market';
import { sleep } from '@tranche/runtime';
import { shardRouter, storedDirectory, type Directory } from '../../router';
import { schedule, type ScenarioCommand } from '../../scheduled-commands';
import { MONITORING_SHARD } from '../../topology';
import { awaitDeployment, FRAME_PATIENCE_MS, syncsOf, type FeedIdentity, type FeedPorts } from '../broadcaster';
import { deploy } from '../deploy';
import { runCommand, type CommandRunner } from '../run-command';
import { Backlog } from './backlog';
import { emptyBooks } from './empty-books';
import { FeedRecord } from './feed-record';
import { Lane, type LaneOptions } from './lane';

const HEARTBEAT_MS = 250;
const HOUSEKEEPING_MS = 1_000;
const POLL_MS = 10;
/** How long a feed that stops tries to tell the shards. They notice by themselves soon after. */
const FAREWELL_MS = 500;

export interface LiveFeedOptions extends CommandRunner {
  readonly setup: Setup;
  readonly wallClock: () => Micros;
  /** Given by a feed inside a node, which reaches that node's shards without the network. */
  readonly directory?: Directory;
}

/** Gives live events to a cluster that keeps wall-clock time. Each shard gets them as fast as it takes them. */
export class LiveFeed {
  private readonly backlog = new Backlog();
  private readonly directory: Directory;
  private readonly lanes: readonly Lane[];
  private readonly monitoring: Lane;
  private isSendDue = false;
  private failure: { error: unknown } | undefined;

  /** Loads the settings. Every book is empty until `take` brings one. */
  static async start(ports: FeedPorts, options: LiveFeedOptions): Promise<LiveFeed> {
    const { setup, isStopped, wallClock } = options;
    const { deploymentId, topology } = await deploy(ports, { setup }, isStopped, wallClock());
    const market = new Market(setup, () => undefined);
    const record = await FeedRecord.claim(ports.control, setup, market, wallClock());
    const identity = { deploymentId, feedId: String(record.generation) };
    return new LiveFeed(
      ports,
      options,
      market,
      record,
      identity,
      topology.shards.map(({ id }) => id),
    );
  }

  private constructor(
    private readonly ports: FeedPorts,
    private readonly options: LiveFeedOptions,
    private readonly market: Market,
    private readonly record: FeedRecord,
    identity: FeedIdentity,
    shards: readonly string[],
  ) {
    const { setup, wallClock } = options;
    this.directory = options.directory ?? storedDirectory(ports);
    const lane: LaneOptions = {
      ports,
      identity,
      wallClock,
      backlog: this.backlog,
      callShard: shardRouter(ports, this.directory, FRAME_PATIENCE_MS),
      syncs: () => syncsOf(market, setup, identity, this.backlog.end),
      onRefused: () => awaitDeployment(ports, identity).then(() => record.assertOwn()),
      onFailure: (error) => (this.failure ??= { error }),
    };
    this.lanes = shards.map((shard) => new Lane(shard, lane));
    this.monitoring = new Lane(MONITORING_SHARD, lane);
    this.take(emptyBooks(setup, wallClock()));
  }

  /** The tape must not change afterwards. */
  take(tape: Tape): void {
    const { market, ports } = this;
    for (let offset = 0; offset < tape.length; offset += tape[offset]!) market.apply(tape, offset);
    market.release();
    this.backlog.add(tape, ports.clock.now());
    if (this.isSendDue) return;
    this.isSendDue = true;
    ports.clock.after(0, () => {
      this.isSendDue = false;
      this.send();
    });
  }

  /** Runs until it is stopped, or another feed or scenario takes its place. */
  async run(): Promise<void> {
    const keepingHouse = this.keepHouse().catch((error: unknown) => (this.failure ??= { error }));
    for (; !this.hasEnded; await sleep(this.ports.clock, HEARTBEAT_MS)) this.send();
    if (this.failure) throw this.failure.error;
    this.take(emptyBooks(this.options.setup, this.options.wallClock()));
    const saved = keepingHouse.then(() => this.record.save()).catch(() => undefined);
    const giveUpAt = this.ports.clock.now() + FAREWELL_MS;
    const isLate = (): boolean => this.ports.clock.now() > giveUpAt;
    await Promise.all([this.delivered(isLate), Promise.race([saved, sleep(this.ports.clock, FAREWELL_MS)])]);
  }

  /** Resolves when every shard has all that was taken before the call. */
  async delivered(isOver = (): boolean => this.hasEnded): Promise<void> {
    const { end } = this.backlog;
    while (!isOver() && this.lanes.some(({ position }) => position < end)) await sleep(this.ports.clock, POLL_MS);
  }

  /** Runs a scenario's commands: those without a time at once, and none whose time has passed. */
  async runCommands(commands: readonly ScenarioCommand[]): Promise<void> {
    const { options, ports } = this;
    const startedAt = options.wallClock();
    for (const command of schedule(commands, 0)) {
      if (command.at > 0 && command.at < startedAt) {
        ports.log.warn({ command: command.index + 1 }, 'a scenario command was left out, since its time has passed');
        continue;
      }
      const leftMs = (): number => (command.at - options.wallClock()) / MILLISECOND;
      while (leftMs() > 0 && !this.hasEnded) await sleep(ports.clock, Math.min(leftMs(), HEARTBEAT_MS));
      await runCommand(command, { ...options, isStopped: () => this.hasEnded }, ports.clock);
    }
  }

  private get hasEnded(): boolean {
    return this.failure !== undefined || this.options.isStopped();
  }

  private send(): void {
    if (this.failure) return;
    for (const lane of this.lanes) lane.send();
    // Trading needs no node with that role.
    if (this.directory.ownerOf(MONITORING_SHARD) !== undefined) this.monitoring.send();
  }

  private async keepHouse(): Promise<void> {
    for (let dueAt = 0; !this.hasEnded; await sleep(this.ports.clock, HEARTBEAT_MS)) {
      if (this.ports.clock.now() < dueAt) continue;
      dueAt = this.ports.clock.now() + HOUSEKEEPING_MS;
      await Promise.all([this.record.save(), this.directory.refresh?.()]);
    }
  }
}
