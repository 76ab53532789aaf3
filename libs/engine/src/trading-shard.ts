import { portfolioAddress, type Micros } from '@tranche/contracts';
import { viewOf, type Algorithms, type OrderState, type OrderView, type OrderWorld } from '@tranche/orders';
import {
  answered,
  Shard,
  type JournalRecord,
  type Lifetime,
  type Outcome,
  type Position,
  type ShardOptions,
  type Tenant,
} from '@tranche/runtime';
import { assemble } from './assembly';
import { BrokerConnections, type LoadConnector } from './brokers';
import type { Deployment } from './deployment';
import { FactorDesk, type FactorOptions } from './factors/factor-desk';
import type { FeedAnswer, Frame, Sync } from './feed/frames';
import { Intake } from './feed/intake';
import { LiveIntake } from './feed/live/live-intake';
import { ResidentOrders } from './gateway/resident-orders';
import { watchFeed } from './monitoring/watch-feed';
import type { ShardCall, ShardStatus } from './shard-calls';
import { MONITORING_SHARD, type Topology } from './topology';

/** Risk is judged at market prices, so a shard that has just started waits this long for the feed. Cancels cannot wait more. */
const WAIT_FOR_FEED_MS = 1_000;
/** A quiet shard still stores its place in the feed this often, so that a restart goes on from there. */
const STORE_POSITION_MS = 1_000;
const WALL_CLOCK_TICK_MS = 10;

export interface StoredSteps {
  readonly record: JournalRecord;
  readonly position: Position;
  readonly viewOf: (state: OrderState) => OrderView | undefined;
}

export interface TradingShardOptions
  extends FactorOptions, Pick<ShardOptions, 'owner' | 'checkpointSteps' | 'maxWaiting' | 'capacity' | 'outlets'> {
  readonly deployment: Deployment;
  readonly deploymentId: string;
  readonly topology: Topology;
  readonly algorithms: Algorithms;
  readonly wallClock: () => Micros;
  readonly loadConnector?: LoadConnector;
  readonly onStored: (stored: StoredSteps) => void;
}

const typeOf = (message: unknown): string => (message as { type: string }).type;

type Respond = (outcome: Outcome) => void;

/** A shard with Tranche's actors on it, its own view of the market, and its own time. */
export class TradingShard implements Tenant {
  private listening = false;
  private closing = false;
  private positionStoredAt = -Infinity;
  private readonly orders: ResidentOrders;
  /** Absent under replay. */
  private readonly live: LiveIntake | undefined;

  static async open(life: Lifetime, options: TradingShardOptions): Promise<TradingShard> {
    const { deployment, topology } = options;
    const factors = await FactorDesk.open(life, deployment.setup, options);
    const brokers = await BrokerConnections.load(life, options);
    const intake = new Intake(deployment.setup, factors);
    const { kinds, world } = assemble(
      deployment.setup,
      intake.market,
      topology,
      options.algorithms,
      brokers.lastRestore,
    );
    const view: StoredSteps['viewOf'] = (state) => viewOf(state, world);
    const onStored: ShardOptions['onStored'] = (record, position) => {
      brokers.stored(record);
      options.onStored({ record, position, viewOf: view });
    };
    const shard = await Shard.open(life, {
      ...options,
      kinds: [...kinds, ...factors.kinds],
      shardOf: topology.shardOf,
      // A venue without its books would reject a child that was sent in good faith.
      mayTake: (message) => intake.hasMarket || typeOf(message) !== 'child',
      onStored,
    });
    intake.attach(shard);
    shard.stage.time = Math.max(shard.stage.time, deployment.replay?.startsAt ?? 0);
    // A portfolio values an opening position at the first mid, so it has to be watching before its first order.
    for (const address of new Set(deployment.setup.positions.map(({ portfolio }) => portfolioAddress(portfolio)))) {
      if (topology.shardOf(address) === life.shard) shard.notify(address, { type: 'market' });
    }
    return new TradingShard(life, options, shard, intake, world, brokers);
  }

  private constructor(
    private readonly life: Lifetime,
    private readonly options: TradingShardOptions,
    readonly shard: Shard,
    readonly intake: Intake,
    readonly world: OrderWorld,
    private readonly brokers: BrokerConnections,
  ) {
    const { setup, replay } = options.deployment;
    this.orders = new ResidentOrders(shard.stage.residents, world);
    this.live = replay ? undefined : new LiveIntake(setup, intake, shard, life.ports.clock);
  }

  get status(): ShardStatus {
    return { ...this.shard.load, time: this.shard.stage.time, feed: this.shard.feed };
  }

  /** Starts what a shard in a cluster does by itself. */
  start(): void {
    this.brokers.start(this.shard, () => this.readWallClock());
    this.life.after(WAIT_FOR_FEED_MS, () => this.listen());
    this.shard.keepCheckpointing();
    if (this.live) this.keepWallTime();
  }

  /** Exchanges letters with other shards. */
  listen(): void {
    if (this.listening || this.closing) return;
    this.listening = true;
    this.shard.listen(() => this.readWallClock());
  }

  call<Body>(call: ShardCall): Promise<Outcome<Body>> {
    return new Promise((resolve) => this.run(call, resolve as Respond));
  }

  drain(): Promise<void> {
    this.closing = true;
    this.brokers.leave();
    return this.shard.drain();
  }

  abandon(): void {
    this.closing = true;
    this.shard.abandon();
    this.brokers.close();
  }

  private run(call: ShardCall, respond: Respond): void {
    if (this.closing) return respond({ kind: 'moved' });
    this.readWallClock();
    switch (call.type) {
      case 'request':
        if (!this.listening && typeOf(call.message) === 'submit') return respond({ kind: 'moved' });
        return this.shard.request(call.to, call.message, respond);
      case 'locate':
        return this.shard.locate(call.actor, respond);
      case 'list':
        return this.shard.answer(this.orders.page(call.query), respond);
      case 'status':
        return this.shard.answer(this.status, respond);
      case 'ping':
        return respond(answered(null));
      default:
        return this.takeWhole(call, respond);
    }
  }

  /** The feed repeats a frame that failed, so the events that were taken before the failure must not be stored. */
  private takeWhole(call: Frame | Sync, respond: Respond): void {
    try {
      this.takeFromFeed(call, respond);
    } catch (error) {
      this.life.fail(error);
      throw error;
    }
  }

  private takeFromFeed(given: Frame | Sync, respond: (outcome: Outcome<FeedAnswer>) => void): void {
    const { intake, shard } = this;
    if (given.deploymentId !== this.options.deploymentId || this.live?.isReplaced(given))
      return respond(answered({ status: 'other-deployment' }));
    const call = this.live?.admit(given) ?? given;
    if (this.life.shard === MONITORING_SHARD && (call.type === 'sync' || intake.canTake(call.feedId, call.from)))
      watchFeed(shard, call);
    if (call.type === 'sync') intake.sync(call);
    if (call.type === 'sync' || !intake.canTake(call.feedId, call.from))
      return respond(answered({ status: 'needs-sync' }));
    intake.take(call.feedId, call.from, call.tape);
    intake.passTime(call.time);
    this.listen();
    const nextDeadline = Math.min(shard.stage.nextDeadline, intake.factors.nextBarEnd);
    const busy = shard.hasUnstoredSteps || shard.load.unansweredLetters > 0 || intake.factors.isPublishing;
    // After `busy`, since storing open windows is no reason for a replay to slow down.
    intake.factors.save();
    const answer: FeedAnswer = { status: 'taken', nextDeadline: nextDeadline === Infinity ? null : nextDeadline, busy };
    // A frame that changed nothing would change nothing if it came again after a crash, so it needs no write.
    const now = this.life.ports.clock.now();
    if (!shard.hasUnstoredSteps && now - this.positionStoredAt < STORE_POSITION_MS) return respond(answered(answer));
    this.positionStoredAt = now;
    shard.answer(answer, respond);
  }

  /** Overdue actors wake at the present, not at their deadlines: after an outage an order expires before it slices. */
  private readWallClock(): void {
    if (this.live === undefined) return;
    const { stage } = this.shard;
    stage.time = Math.max(stage.time, this.options.wallClock());
    this.live.checkSilence();
    stage.wakeDue();
  }

  private keepWallTime(): void {
    if (this.closing) return;
    this.readWallClock();
    this.life.after(WALL_CLOCK_TICK_MS, () => this.keepWallTime());
  }
}
