import { kindOf, type ActorKind, type Address } from '../actor';
import type { Log } from '../ports';
import { applyChanges, type Change, type Letter, type StepRecord } from '../records';
import { Effects, type Outgoing } from './effects';
import { blankImage, Resident, type Image } from './resident';
import { Timers } from './timers';

const WAKE = { type: 'wake' };
const MAX_WAKES_AT_ONE_TIME = 10_000;

export interface StageOptions {
  readonly kinds: readonly ActorKind[];
  readonly isHere: (address: Address) => boolean;
  readonly epoch: number;
  readonly time: number;
  readonly log: Log;
  readonly onStep: (resident: Resident, step: StepRecord) => void;
}

/** A shard's actors in memory: it steps them and keeps their time. It is synchronous, and stores nothing. */
export class Stage {
  readonly residents = new Map<Address, Resident>();
  /** It starts as a number, or the engine would box the value of every tick. */
  time = 0;
  private readonly kinds: Map<string, ActorKind>;
  private readonly timers = new Timers();
  /** Work that steps caused on this shard. It lands in the same journal record, so it needs no outbox. */
  private readonly followUps: (() => void)[] = [];
  private admitted = 0;
  private letters = 0;

  constructor(private readonly options: StageOptions) {
    this.kinds = new Map(options.kinds.map((kind) => [kind.name, kind]));
    this.time = options.time;
  }

  get nextDeadline(): number {
    return this.timers.next()?.deadline ?? Infinity;
  }

  kindAt(address: Address): ActorKind {
    const kind = this.kinds.get(kindOf(address));
    if (kind === undefined) throw new Error(`no kind of actor answers at ${address}`);
    return kind;
  }

  admit(address: Address, image: Image): Resident {
    const resident = new Resident(address, this.kindAt(address), image, this.admitted++);
    this.residents.set(address, resident);
    this.timers.set(resident, resident.actor.deadline);
    return resident;
  }

  evict(resident: Resident): void {
    if (this.residents.get(resident.address) !== resident) return;
    this.residents.delete(resident.address);
    this.timers.clear(resident);
  }

  /** Undefined for an actor whose entry has to be loaded first. */
  find(address: Address): Resident | undefined {
    const resident = this.residents.get(address);
    if (resident !== undefined || this.kindAt(address).storage === 'entry') return resident;
    return this.admit(address, blankImage());
  }

  /** Runs a request, and all that follows from it on this shard. Gives the reason if its step threw. */
  request(resident: Resident, message: unknown, redeliver: () => void): Effects | string {
    const outcome = this.step(resident, message);
    if (typeof outcome !== 'string' && outcome.deferred) (resident.deferred ??= new Set()).add(redeliver);
    this.runFollowUps();
    return outcome;
  }

  /** Runs a message from an actor or the feed, and all that follows. False if the actor could not take it. */
  deliver(resident: Resident, message: unknown): boolean {
    const taken = this.take(resident, message);
    if (this.followUps.length > 0) this.runFollowUps();
    return taken;
  }

  /** Moves time on, waking each actor that is due before `time` at its own deadline. */
  runUntil(time: number): void {
    if (this.timers.earliest < time) this.wakeThrough(time - 1);
    if (time > this.time) this.time = time;
  }

  wakeDue(): void {
    if (this.timers.earliest <= this.time) this.wakeThrough(this.time);
  }

  /** Journals that the receiver has stored a letter. */
  clearLetter(resident: Resident, slot: string): void {
    resident.image.outbox.delete(slot);
    this.options.onStep(resident, { actor: resident.address, time: this.time, previous: 0, outbox: [[slot, null]] });
  }

  private wakeThrough(time: number): void {
    let last: Resident | undefined;
    let repeats = 0;
    for (let due = this.timers.next(); due !== undefined && due.deadline <= time; due = this.timers.next()) {
      repeats = due === last && due.deadline <= this.time ? repeats + 1 : 0;
      last = due;
      this.time = Math.max(this.time, due.deadline);
      const spinning = repeats >= MAX_WAKES_AT_ONE_TIME;
      if (spinning) this.recover(due, WAKE, new Error('it woke without moving its deadline'));
      const failed = spinning || typeof this.step(due, WAKE) === 'string';
      // One broken actor must not stop time for the others. Its next message sets its timer again.
      if (failed && due.deadline <= this.time) this.timers.clear(due);
      this.runFollowUps();
    }
  }

  /** An actor that has just failed has backed off, so a second try can save a report that would otherwise wait. */
  private take(resident: Resident, message: unknown): boolean {
    return typeof this.step(resident, message) !== 'string' || typeof this.step(resident, message) !== 'string';
  }

  private step(resident: Resident, input: unknown): Effects | string {
    const effects = new Effects(this.time, resident.image.outbox);
    try {
      if (input === WAKE) resident.actor.wake(effects);
      else resident.actor.receive(input, effects);
    } catch (error) {
      return this.recover(resident, input, error);
    }
    if (effects.changed) this.commit(resident, resident.kind.abridge?.(input) ?? input, effects);
    this.timers.set(resident, resident.actor.deadline);
    return effects;
  }

  private recover(resident: Resident, input: unknown, error: unknown): string {
    const reason = error instanceof Error ? error.message : String(error);
    this.options.log.error({ err: error, actor: resident.address }, 'a step threw and was undone');
    const effects = new Effects(this.time, resident.image.outbox);
    const failed = { type: 'failed', reason, input: resident.kind.abridge?.(input) ?? input };
    try {
      resident.restore().fail(reason, effects);
      if (effects.changed) this.commit(resident, failed, effects);
    } catch (second) {
      this.options.log.error({ err: second, actor: resident.address }, 'the actor could not back off');
      resident.restore();
    }
    this.timers.set(resident, resident.actor.deadline);
    return reason;
  }

  private commit(resident: Resident, input: unknown, effects: Effects): void {
    const { address: actor, image } = resident;
    const { state, rows, events } = effects;
    const outbox = effects.sends && this.route(image, effects.sends);
    if (state !== undefined) image.state = state;
    applyChanges(image.rows, rows);
    applyChanges(image.outbox, outbox);
    this.options.onStep(resident, { actor, time: this.time, previous: 0, input, state, rows, outbox, events });

    for (const { kind, message } of effects.broadcasts ?? []) {
      for (const other of this.residents.values()) if (other.kind.name === kind) this.follow(other, message);
    }
    if (resident.deferred === undefined) return;
    for (const redeliver of resident.deferred) this.followUps.push(redeliver);
    resident.deferred = undefined;
  }

  private route(image: Image, sends: readonly Outgoing[]): Change<Letter>[] | undefined {
    let outbox: Change<Letter>[] | undefined;
    for (const { to, slot, message } of sends) {
      const neighbour = this.residents.get(to) ?? (this.options.isHere(to) ? this.find(to) : undefined);
      if (neighbour !== undefined) this.follow(neighbour, message);
      if (neighbour !== undefined && !image.outbox.has(slot)) continue;
      const letter = neighbour === undefined ? { id: `${this.options.epoch}.${this.letters++}`, to, message } : null;
      (outbox ??= []).push([slot, letter]);
    }
    return outbox;
  }

  private follow(resident: Resident, message: unknown): void {
    this.followUps.push(() => this.take(resident, message));
  }

  private runFollowUps(): void {
    while (this.followUps.length > 0) for (const run of this.followUps.splice(0)) run();
  }
}
