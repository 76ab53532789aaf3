import { MINUTE, ORDER_KIND, type Micros, type Reply, type Setup, type Tape } from '@tranche/contracts';
import { startOfMinute } from '@tranche/factors';
import { builtInAlgorithms, viewOf, type Algorithms, type OrderState, type OrderView } from '@tranche/orders';
import { Lifetime, memoryPorts, VirtualClock, type Log, type Ports } from '@tranche/runtime';
import type { FactorOptions } from './factors/factor-desk';
import { createGateway, type Gateway, type OperationName } from './gateway/gateway';
import { LOCAL_SHARD, LOCAL_TOPOLOGY } from './topology';
import { TradingShard, type StoredSteps } from './trading-shard';

const FEED_ID = 'local';
/** Long enough on the virtual clock for a lazy write and a round of entry writes. */
const HOUSEKEEPING_MS = 1_000;

export interface LocalHostOptions extends Pick<FactorOptions, 'factorCode' | 'onBar' | 'onSignal'> {
  readonly setup: Setup;
  readonly startsAt: Micros;
  readonly algorithms?: Algorithms;
  /** `restart` and history need the journal kept. */
  readonly keepJournal?: boolean;
  readonly log?: Log;
  readonly onStored: (stored: StoredSteps) => void;
}

/** The whole system in memory, on a clock that only its caller moves. The same input gives the same bytes. */
export class LocalHost {
  private readonly clock = new VirtualClock();
  private readonly ports: Ports;
  private readonly gateway: Gateway;
  private running!: TradingShard;
  private events = 0;
  private requests = 0;

  static async start(options: LocalHostOptions): Promise<LocalHost> {
    const host = new LocalHost(options);
    await host.open();
    return host;
  }

  private constructor(private readonly options: LocalHostOptions) {
    this.ports = memoryPorts(this.clock, { log: options.log, keepRecords: options.keepJournal ?? false });
    this.gateway = createGateway({
      ...this.ports,
      topology: LOCAL_TOPOLOGY,
      algorithms: options.algorithms ?? builtInAlgorithms,
      callShard: (_shard, call) => this.running.call(call),
      viewOf: (state) => this.viewOf(state),
      newRequestId: () => `local-${++this.requests}`,
    });
  }

  get time(): Micros {
    return this.running.shard.stage.time;
  }

  viewOf(state: OrderState): OrderView | undefined {
    return viewOf(state, this.running.world);
  }

  /** Takes market events. Timers of the last event's own time wait for `passTime`, since more events may share it. */
  feed(tape: Tape): void {
    const { intake, shard } = this.running;
    intake.take(FEED_ID, this.events, tape);
    intake.factors.save();
    this.events = shard.feed!.events;
  }

  /**
   * How far a tape that starts at `time` may go. A signal reaches its order only in `flush`, so a tape ends before
   * each minute does, and has one time alone while bars are closing.
   */
  pauseAfter(time: Micros): Micros {
    const { actor, nextBarEnd } = this.running.intake.factors;
    if (actor === undefined) return Infinity;
    return nextBarEnd <= time ? time : startOfMinute(time) + MINUTE - 1;
  }

  /** Closes the bars that a silent feed lets close before `time`, each with its signals at its own time. */
  async closeBarsBefore(time: Micros): Promise<void> {
    const { actor } = this.running.intake.factors;
    while (actor !== undefined && actor.deadline < time) {
      this.passTime(Math.max(this.time, actor.deadline));
      await this.flush();
    }
  }

  passTime(time: Micros): void {
    this.running.intake.passTime(time);
  }

  call<Body extends object>(operation: OperationName, body: unknown): Promise<Reply<Body>> {
    return this.finish(this.gateway[operation](body) as Promise<Reply<Body>>);
  }

  /** Stores what has been stepped, so that `onStored` sees it, and lets finished orders leave memory. */
  async flush(): Promise<void> {
    if (this.running.shard.hasUnstoredSteps) await this.clock.runFor(HOUSEKEEPING_MS);
  }

  /** Lets time run on until no order waits for anything. */
  async runOut(): Promise<void> {
    const { stage } = this.running.shard;
    for (const resident of [...stage.residents.values()]) {
      if (resident.kind.name !== ORDER_KIND) continue;
      while (!resident.actor.finished && stage.nextDeadline !== Infinity)
        this.passTime(Math.max(stage.time, stage.nextDeadline));
      await this.flush();
    }
  }

  /** Throws memory away as a crash would, and recovers from the journal and the entries. */
  async restart(): Promise<void> {
    await this.call('risk.show', {});
    const { market } = this.running.intake;
    const snapshots = this.options.setup.instruments.map((_, index) => market.snapshotOf(index));
    this.running.abandon();
    await this.open();
    this.running.intake.sync({ feedId: FEED_ID, from: this.events, start: 0, snapshots, last: true });
    this.feed(new Float64Array(0));
  }

  private async open(): Promise<void> {
    const { startsAt, algorithms = builtInAlgorithms, onStored, keepJournal } = this.options;
    // Here every venue is simulated, whatever the scenario names.
    const { venues: _brokers, ...setup } = this.options.setup;
    const life = new Lifetime(LOCAL_SHARD, this.ports, (error) => {
      throw error;
    });
    this.running = await TradingShard.open(life, {
      ...this.options,
      skipSaving: !keepJournal,
      owner: LOCAL_SHARD,
      deployment: { setup, replay: { feedId: FEED_ID, startsAt } },
      deploymentId: '',
      topology: LOCAL_TOPOLOGY,
      algorithms,
      wallClock: () => startsAt,
      onStored,
      checkpointSteps: keepJournal ? undefined : Infinity,
      // Nothing here is in a hurry, so nothing is turned away.
      maxWaiting: Infinity,
    });
    this.running.listen();
  }

  private async finish<Result>(work: Promise<Result>): Promise<Result> {
    let done = false;
    const result = work.finally(() => (done = true));
    for (let stepMs = 0; !done; stepMs = HOUSEKEEPING_MS) await this.clock.runFor(stepMs);
    return result;
  }
}
