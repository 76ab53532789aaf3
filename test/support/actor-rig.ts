import type { Actor, ActorKind, Step } from '@tranche/runtime';

const stored = <Value>(value: Value): Value => JSON.parse(JSON.stringify(value));

/** Steps one actor by hand, so that a test decides what is repeated, late or unacknowledged. */
export class ActorRig<Sent = unknown, Event = unknown> {
  state: unknown;
  readonly rows = new Map<string, unknown>();
  readonly sent: { to: string; slot: string; message: Sent }[] = [];
  readonly events: Event[] = [];
  readonly broadcasts: { kind: string; message: unknown }[] = [];
  /** Slots whose last message the receiver has not stored. */
  readonly sending = new Set<string>();
  writes = 0;
  actor: Actor;

  constructor(
    private readonly kind: ActorKind,
    private readonly key: string,
    public time = 0,
  ) {
    this.actor = kind.restore(key, undefined, this.rows);
  }

  /** Gives the reply, or 'deferred'. */
  receive(message: unknown) {
    return this.step((step) => this.actor.receive(message, step));
  }

  fail(reason: string) {
    this.restart();
    this.step((step) => this.actor.fail(reason, step));
  }

  /** Wakes the actor at each deadline up to and including `time`. */
  runThrough(time: number) {
    while (this.actor.deadline <= time) {
      this.time = Math.max(this.time, this.actor.deadline);
      this.step((step) => this.actor.wake(step));
      if (this.actor.deadline <= this.time) throw new Error('the deadline did not move on');
    }
    this.time = Math.max(this.time, time);
  }

  /** The rows come back in another order, since nothing promises one. */
  restart() {
    this.actor = this.kind.restore(
      this.key,
      this.state && stored(this.state),
      new Map(stored([...this.rows]).reverse()),
    );
  }

  private step(run: (step: Step) => void) {
    let answer: unknown;
    const write = (change: () => unknown) => void (this.writes++, change());
    run({
      time: this.time,
      save: (state) => write(() => (this.state = stored(state))),
      put: (key, row) => write(() => this.rows.set(key, stored(row))),
      remove: (key) => write(() => this.rows.delete(key)),
      send: (to, slot, message) => write(() => this.sent.push({ to, slot, message: stored(message) as Sent })),
      isSending: (slot) => this.sending.has(slot),
      broadcast: (kind, message) => write(() => this.broadcasts.push({ kind, message })),
      emit: (event) => write(() => this.events.push(stored(event) as Event)),
      reply: (body) => (answer = stored(body)),
      defer: () => (answer = 'deferred'),
    });
    return answer;
  }
}
