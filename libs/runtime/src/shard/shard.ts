import type { ActorKind, Address } from '../actor';
import type { Cancel } from '../ports';
import type { FeedPosition, Position } from '../records';
import { Courier, LISTENING_TOPIC, mailTopic, type Parcel } from './courier';
import type { Lifetime } from './lifetime';
import { Loader } from './loader';
import { Recorder, type RecorderOptions } from './recorder';
import { recover, type Recovered } from './recovery';
import { Relay, type Outlet } from './relay';
import type { Resident } from './resident';
import { Stage } from './stage';

const DEFAULT_CHECKPOINT_STEPS = 2_000;
const DEFAULT_MAX_WAITING = 10_000;
const MAX_DEFERRAL_MS = 4_000;
const QUIET_RECORD_MS = 10_000;

export interface ShardOptions extends Pick<RecorderOptions, 'onStored'> {
  readonly owner: string;
  readonly kinds: readonly ActorKind[];
  readonly shardOf: (address: Address) => string;
  readonly outlets?: readonly Outlet[];
  /** A letter that it turns down gets no receipt, and so comes again. */
  readonly mayTake?: (message: unknown) => boolean;
  /** The fewest steps between checkpoints. */
  readonly checkpointSteps?: number;
  /** Requests and steps that may wait for the store before more are turned away. */
  readonly maxWaiting?: number;
  readonly capacity?: Capacity;
}

/** Bounds a shard's memory: once it holds `actors`, it turns away the requests that would start another. */
export interface Capacity {
  readonly actors: number;
  readonly starts: (message: unknown) => boolean;
  readonly reason: string;
}

export type Outcome<Body = unknown> =
  | { readonly kind: 'answered'; readonly body: Body }
  /** Turned away without being run. */
  | { readonly kind: 'overloaded'; readonly reason?: string }
  /** Not run: the next owner should be asked. */
  | { readonly kind: 'moved' }
  /** It may or may not have taken effect. */
  | { readonly kind: 'unknown'; readonly reason: string };

export interface ShardLoad {
  readonly position: Position;
  readonly actors: number;
  readonly waiting: number;
  readonly unansweredLetters: number;
  readonly entriesBehind: number;
  readonly entryLagMs: number;
}

export const answered = <Body>(body: Body): Outcome<Body> => ({ kind: 'answered', body });
const unknown = (reason: string): Outcome<never> => ({ kind: 'unknown', reason });
const SHARD_LOST = unknown('the shard is changing hands');

/** One owner's running copy of a shard: the way in for requests, letters and the feed. */
export class Shard {
  readonly stage: Stage;
  private readonly recorder: Recorder;
  private readonly courier: Courier;
  private readonly loader: Loader;
  private readonly deferrals = new Set<Cancel>();
  private readonly newestEpochs = new Map<string, Position>();
  private subscriptions: Cancel[] = [];
  private closing = false;

  static async open(life: Lifetime, options: ShardOptions): Promise<Shard> {
    const relays = (options.outlets ?? []).map((outlet) => new Relay(life, outlet));
    return new Shard(life, options, await recover(life, options.owner, options.kinds, relays), relays);
  }

  private constructor(
    private readonly life: Lifetime,
    private readonly options: ShardOptions,
    recovered: Recovered,
    relays: readonly Relay[],
  ) {
    const { kinds, shardOf, onStored, checkpointSteps = DEFAULT_CHECKPOINT_STEPS } = options;
    this.stage = new Stage({
      kinds,
      isHere: (address) => shardOf(address) === life.shard,
      epoch: recovered.epoch,
      time: recovered.time,
      log: life.ports.log,
      onStep: (resident, step) => this.recorder.add(resident, step),
    });
    this.courier = new Courier(life, recovered.epoch, shardOf);
    this.loader = new Loader(life, this.stage);
    this.recorder = new Recorder(life, this.stage, this.courier, recovered, { checkpointSteps, onStored, relays });
  }

  get feed(): FeedPosition | undefined {
    return this.recorder.feed;
  }

  /** Set this before anything asynchronous happens, so that no record has a tick's steps without its position. */
  set feed(position: FeedPosition | undefined) {
    this.recorder.feed = position;
  }

  get hasUnstoredSteps(): boolean {
    return this.recorder.unstoredCount > 0;
  }

  get load(): ShardLoad {
    const { writer, projector } = this.recorder;
    return {
      position: writer.position,
      actors: this.stage.residents.size,
      waiting: this.waitingCount,
      unansweredLetters: this.courier.unansweredCount,
      entriesBehind: projector.backlog,
      entryLagMs: projector.lagMs,
    };
  }

  private get waitingCount(): number {
    const { unstoredCount, writer } = this.recorder;
    return Math.max(unstoredCount, writer.waitingCount) + this.loader.waitingCount + this.deferrals.size;
  }

  private get isFull(): boolean {
    return this.waitingCount >= (this.options.maxWaiting ?? DEFAULT_MAX_WAITING);
  }

  /** Starts to exchange letters with other shards. `beforeInput` may move time on. */
  listen(beforeInput: () => void): void {
    const { life } = this;
    const { bus } = life.ports;
    this.subscriptions = [
      bus.subscribe<Parcel>(mailTopic(life.shard), (parcel) => {
        if (life.ended) return;
        beforeInput();
        this.takeParcel(parcel);
      }),
      bus.subscribe<string>(LISTENING_TOPIC, (shard) => life.ended || this.courier.resendTo(shard)),
    ];
    bus.publish(LISTENING_TOPIC, life.shard);
    this.courier.flush();
  }

  request(address: Address, message: unknown, respond: (outcome: Outcome) => void): void {
    const { capacity } = this.options;
    const { residents } = this.stage;
    const isAtCapacity = capacity && residents.size + this.loader.waitingCount >= capacity.actors;
    if (isAtCapacity && capacity.starts(message) && !residents.has(address))
      return respond({ kind: 'overloaded', reason: capacity.reason });
    this.admit(address, message, respond, (resident) => this.runRequest(resident, message, respond));
  }

  /** Finds the last record with a step of an actor, where its history starts. */
  locate(address: Address, respond: (outcome: Outcome<Position>) => void): void {
    this.admit(address, undefined, respond, ({ image }) =>
      this.recorder.writer.whenStored((stored) => respond(stored ? answered(image.position) : SHARD_LOST)),
    );
  }

  /** Every answer waits until all that it may have seen is stored. That also keeps a former owner from giving one. */
  answer<Body>(body: Body, respond: (outcome: Outcome<Body>) => void): void {
    this.recorder.writer.whenStored((stored) => respond(stored ? answered(body) : SHARD_LOST));
  }

  /** Writes a record now and then even with nothing to store, since only a record can move the checkpoint on. */
  keepCheckpointing(): void {
    this.life.after(QUIET_RECORD_MS, () => {
      if (this.closing) return;
      this.recorder.writer.writeSoon();
      this.keepCheckpointing();
    });
  }

  /** Hands a market event's message to an actor in memory. */
  notify(address: Address, message: unknown): void {
    const resident = this.stage.find(address);
    if (resident) this.stage.deliver(resident, message);
  }

  /** Takes no more input, and answers what it has taken. */
  async drain(): Promise<void> {
    this.closing = true;
    for (const unsubscribe of this.subscriptions.splice(0)) unsubscribe();
    await new Promise((resolve) => this.recorder.writer.whenStored(resolve));
  }

  /** Discards memory. Whoever still waits is told that the outcome is unknown. */
  abandon(): void {
    this.closing = this.life.ended = true;
    for (const unsubscribe of this.subscriptions.splice(0)) unsubscribe();
    this.recorder.writer.abandon();
    this.loader.abandon();
    for (const giveUp of this.deferrals) giveUp();
  }

  private admit(
    address: Address,
    message: unknown,
    refuse: (outcome: Outcome<never>) => void,
    run: (resident: Resident) => void,
  ): void {
    if (this.closing) return refuse({ kind: 'moved' });
    if (this.isFull) return refuse({ kind: 'overloaded' });
    this.loader.withActor(address, message, (resident) => {
      if (resident === undefined) return refuse(unknown('the store did not answer'));
      run(resident);
      this.stage.wakeDue();
    });
  }

  private runRequest(resident: Resident, message: unknown, respond: (outcome: Outcome) => void): void {
    let stopWaiting: Cancel = () => undefined;
    let settled = false;
    const attempt = (): void => {
      const result = this.stage.request(resident, message, attempt);
      if (settled || (typeof result !== 'string' && result.deferred)) return;
      settled = true;
      stopWaiting();
      if (typeof result !== 'string') return this.answer(result.answer, respond);
      this.recorder.writer.whenStored(() => respond(unknown(`the step failed: ${result}`)));
    };
    attempt();
    if (settled) return;
    const giveUp = (): void => {
      stopWaiting();
      resident.deferred?.delete(attempt);
      respond(unknown('another shard has not answered yet'));
    };
    const cancelTimer = this.life.after(MAX_DEFERRAL_MS, giveUp);
    this.deferrals.add(giveUp);
    stopWaiting = () => {
      cancelTimer();
      this.deferrals.delete(giveUp);
    };
  }

  private takeParcel({ from, epoch, letters, receipts }: Parcel): void {
    for (const id of receipts ?? []) {
      const posted = this.courier.takeReceipt(id);
      if (posted) this.stage.clearLetter(posted.sender, posted.slot);
    }
    // Dropping is safe: the sender's current owner repeats whatever has no receipt.
    if (letters === undefined || this.isFull || epoch < (this.newestEpochs.get(from) ?? 0)) return;
    this.newestEpochs.set(from, epoch);
    const taken: string[] = [];
    const acknowledge = (stored: boolean): void => {
      if (stored) this.courier.sendReceipts(from, taken);
    };
    const wanted = letters.filter(({ message }) => this.options.mayTake?.(message) ?? true);
    let remaining = wanted.length;
    for (const { id, to, message } of wanted) {
      this.loader.withActor(to, message, (resident) => {
        if (resident && this.stage.deliver(resident, message)) taken.push(id);
        if (--remaining === 0) this.recorder.writer.whenStored(acknowledge);
      });
    }
    this.stage.wakeDue();
  }
}
