import { MILLISECOND, type Micros, type Reply, type Setup, type Tape } from '@tranche/contracts';
import { ensureCluster, Replay, TradingNode, type OperationName, type Role } from '@tranche/engine';
import type { ReplayOptions } from '@tranche/engine';
import { builtInAlgorithms } from '@tranche/orders';
import { sleep, type Ports } from '@tranche/runtime';
import { faultyPorts, MAX_LATE_MS, overTheWire } from './faulty-ports';
import { feedLive } from './live-feed';
import { Process } from './process';
import type { World } from './world';

const RESTART_MS = 100;
const MAX_SKEW = 100 * MILLISECOND;
const CLIENT_TIMEOUT_MS = 2_000;

export interface Plan {
  readonly setup: Setup;
  readonly tape: Tape;
  readonly data: ReplayOptions['data'];
  /** One entry for each node. */
  readonly roles: readonly (readonly Role[])[];
  readonly shardCount: number;
  readonly checkpointSteps: number;
  /** Time is then the nodes' own clocks, and goes on through an outage. Else it is a replay's. */
  readonly isLive: boolean;
}

export interface Seat {
  readonly process: Process;
  /** Absent while it starts. */
  node?: TradingNode;
}

/** The product's own nodes and replay, each in a simulated process. */
export class Cluster {
  readonly seats: Seat[] = [];
  feed: Process | undefined;
  /** Market time, as far as a feed has taken it. */
  time = 0;
  private started = 0;
  private wall = { since: 0, elapsed: 0, speed: 0 };

  constructor(
    readonly world: World,
    private readonly plan: Plan,
  ) {}

  /** Ends whatever sat there before. Under its old name a node takes its shards back at once. */
  startNode(index: number, keepName = false): void {
    const before = this.seats[index]?.process;
    before?.kill();
    const name = keepName && before ? before.name : `node-${index}.${this.started++}`;
    const skew = this.world.dice.int(-MAX_SKEW, MAX_SKEW);
    const seat: Seat = (this.seats[index] = { process: new Process(this.world, name) });
    void supervise(seat.process, async (ports) => {
      const record = await ensureCluster(ports.control, this.plan.shardCount);
      seat.node = await TradingNode.start(ports, record, {
        name,
        roles: this.plan.roles[index]!,
        algorithms: builtInAlgorithms,
        checkpointSteps: this.plan.checkpointSteps,
        wallClock: () => this.wallClock() + skew,
        newRequestId: () => `gateway-${this.started++}`,
        onStored: () => undefined,
      });
    });
  }

  startFeed(speed: number): void {
    this.feed?.kill();
    this.feed = new Process(this.world, 'feed');
    this.wall = { since: this.world.clock.now(), elapsed: this.wallClock() - this.plan.data.firstTime, speed };
    const { setup, data, tape } = this.plan;
    void supervise(this.feed, async (ports) => {
      const wallClock = () => this.wallClock();
      if (this.plan.isLive) return feedLive(ports, this.plan, wallClock, () => (this.time = wallClock()));
      const replay: Replay = await Replay.start(ports, {
        setup,
        data,
        tapes: [tape],
        speed,
        commands: [],
        call: (operation, body) => this.call(operation, body) as Promise<Reply<object>>,
        onReply: () => undefined,
        isStopped: () => false,
      });
      const watch = (): void => {
        this.time = Math.max(this.time, replay.time);
        ports.clock.after(50, watch);
      };
      watch();
      await replay.run();
    });
  }

  /** Asks any node, as a client does. Undefined if no answer comes. */
  call(operation: OperationName, body: unknown): Promise<Reply<object> | undefined> {
    const { world } = this;
    if (world.strikes('repeated'))
      world.clock.after(world.dice.int(1, MAX_LATE_MS), () => void this.deliver(operation, body));
    return this.deliver(operation, body);
  }

  private wallClock(): Micros {
    const { since, elapsed, speed } = this.wall;
    return this.plan.data.firstTime + elapsed + Math.round((this.world.clock.now() - since) * speed * MILLISECOND);
  }

  private deliver(operation: OperationName, body: unknown): Promise<Reply<object> | undefined> {
    const { clock, dice } = this.world;
    const seats = this.seats.filter(({ node, process }) => node && !process.isDead && !process.isCutOff);
    if (seats.length === 0) return Promise.resolve(undefined);
    const { node, process } = dice.pick(seats);
    return new Promise((resolve) => {
      clock.after(CLIENT_TIMEOUT_MS, () => resolve(undefined));
      process.run(() => void node!.gateway[operation](overTheWire(body)).then(overTheWire).then(resolve));
    });
  }
}

/** Starts a program again when it fails, as a service manager does. */
async function supervise(process: Process, program: (ports: Ports) => Promise<void>): Promise<void> {
  for (;;) {
    try {
      return await program(faultyPorts(process));
    } catch (error) {
      process.log.warn({ cause: String(error) }, 'starting again');
      await sleep(process.clock, RESTART_MS);
    }
  }
}
