import { CONFLICT, sleep, type Cancel, type Ports } from '../ports';
import { FORMAT_VERSION, readable } from '../records';
import { Lifetime } from '../shard/lifetime';
import {
  assignShards,
  LEASE_TABLE_KEY,
  surplusShard,
  type LeaseTable,
  type Member,
  type ShardSpec,
} from './lease-table';

const BEAT_MS = 250;
const LEASE_MS = 1_500;
const RETRY_MS = 25;
const MAX_DRAIN_MS = 3_000;
const MAX_LEAVE_ATTEMPTS = 20;
const LEASES_CHANGED = 'leases';
const RACE_LOST = 'leases.contended';
const EMPTY_TABLE: LeaseTable = { version: FORMAT_VERSION, members: [], owners: {} };

/** A shard as its owner runs it. */
export interface Tenant {
  drain(): Promise<void>;
  abandon(): void;
}

export interface MembershipOptions<Running extends Tenant> {
  readonly name: string;
  readonly roles: readonly string[];
  readonly shards: readonly ShardSpec[];
  readonly open: (life: Lifetime) => Promise<Running>;
}

interface Tenure<Running> {
  readonly life: Lifetime;
  running?: Running;
  /** Set once it takes no more work. */
  draining?: Promise<void>;
}

/** Keeps this node in the lease table, and runs the shards that the table gives it. */
export class Membership<Running extends Tenant> {
  table: LeaseTable = EMPTY_TABLE;
  /** When this node last renewed its place, on the monotonic clock. */
  private renewedAt = -Infinity;
  /** Of `table`. */
  private revision = 0;
  private readonly tenures = new Map<string, Tenure<Running>>();
  private readonly released = new Set<string>();
  private readonly silences = new Map<string, { beat: number; silentMs: number }>();
  private handingOver: string | undefined;
  private leaving = false;
  private nudged = false;
  private wake: Cancel | undefined;
  private readonly subscriptions: Cancel[];
  private readonly beating: Promise<void>;

  constructor(
    private readonly ports: Ports,
    private readonly options: MembershipOptions<Running>,
  ) {
    this.subscriptions = [
      ports.bus.subscribe(LEASES_CHANGED, () => this.nudge()),
      ports.bus.subscribe<string>(RACE_LOST, (name) => this.silences.delete(name)),
    ];
    this.beating = this.beatUntilLeaving();
  }

  /** True while it holds its lease and runs every shard that it was given. */
  get isReady(): boolean {
    const isLeased = this.ports.clock.now() - this.renewedAt < LEASE_MS;
    return !this.leaving && isLeased && this.ownShards().every((shard) => this.running(shard) !== undefined);
  }

  running(shard: string): Running | undefined {
    const tenure = this.tenures.get(shard);
    return tenure?.draining ? undefined : tenure?.running;
  }

  /** Opens every shard afresh, as after a change of configuration. */
  async reopenAll(): Promise<void> {
    await Promise.all([...this.tenures.keys()].map((shard) => this.close(shard)));
    this.nudge();
  }

  /** Finishes what its shards have taken, and hands them to the other members. */
  async leave(): Promise<void> {
    this.leaving = true;
    for (const unsubscribe of this.subscriptions) unsubscribe();
    this.nudge();
    await Promise.all([...this.tenures.keys()].map((shard) => this.close(shard)));
    await Promise.race([this.sayGoodbye(), sleep(this.ports.clock, MAX_DRAIN_MS)]);
  }

  private async sayGoodbye(): Promise<void> {
    await this.beating;
    for (let attempt = 0; attempt < MAX_LEAVE_ATTEMPTS && !(await this.tryBeat()); attempt++) {
      await sleep(this.ports.clock, RETRY_MS);
    }
  }

  private nudge(): void {
    this.nudged = true;
    this.wake?.();
  }

  private async beatUntilLeaving(): Promise<void> {
    while (!this.leaving) {
      this.nudged = false;
      const renewed = await this.tryBeat();
      if (renewed && !this.leaving) this.followTable();
      if (this.nudged) continue;
      await new Promise<void>((resolve) => {
        const cancel = this.ports.clock.after(renewed ? BEAT_MS : RETRY_MS, resolve);
        this.wake = () => (cancel(), resolve());
      });
    }
  }

  private tryBeat(): Promise<boolean> {
    // A store that does not answer is already reported by whatever else needs it.
    return this.beat().catch(() => false);
  }

  private async beat(): Promise<boolean> {
    const { name, roles, shards } = this.options;
    const stored = await this.ports.control.get<LeaseTable>(LEASE_TABLE_KEY);
    const before = stored ? readable(stored.value) : EMPTY_TABLE;
    const revision = stored?.revision ?? 0;
    const members = before.members.filter((member) => member.name !== name && !this.hasExpired(member));
    if (!this.leaving) members.push({ name, roles, beat: revision });
    members.sort((a, b) => (a.name < b.name ? -1 : 1));
    const released = [...this.released];
    const held = Object.entries(before.owners).filter(([shard, owner]) => owner !== name || !released.includes(shard));
    const table = { version: FORMAT_VERSION, members, owners: assignShards(members, shards, Object.fromEntries(held)) };
    const written = await this.ports.control.put(LEASE_TABLE_KEY, table, revision);
    if (written === CONFLICT) return this.loseRace(before, revision);
    this.revision = written;
    for (const shard of released) this.released.delete(shard);
    this.timeSilences(members);
    this.table = table;
    const moved = shards.some(({ id }) => table.owners[id] !== before.owners[id]);
    if (moved || members.length !== before.members.length) this.ports.bus.publish(LEASES_CHANGED, name);
    return true;
  }

  /** On a busy store a node can lose every race for the table. It says that it lives, and follows what it read. */
  private loseRace(seen: LeaseTable, revision: number): false {
    const { name } = this.options;
    if (this.leaving || revision < this.revision || !seen.members.some((member) => member.name === name)) return false;
    this.ports.bus.publish(RACE_LOST, name);
    this.revision = revision;
    this.table = seen;
    this.timeSilences(seen.members);
    this.followTable();
    return false;
  }

  private hasExpired({ name, beat }: Member): boolean {
    const silence = this.silences.get(name);
    return silence?.beat === beat && silence.silentMs >= LEASE_MS;
  }

  /** Time in which this node could not write either, as in an election, does not count against the others. */
  private timeSilences(members: readonly Member[]): void {
    const now = this.ports.clock.now();
    const elapsedMs = Math.min(now - this.renewedAt, 1.5 * BEAT_MS);
    this.renewedAt = now;
    const before = new Map(this.silences);
    this.silences.clear();
    for (const { name, beat } of members) {
      const known = before.get(name);
      this.silences.set(name, { beat, silentMs: known?.beat === beat ? known.silentMs + elapsedMs : 0 });
    }
  }

  private ownShards(): string[] {
    return this.options.shards.map(({ id }) => id).filter((id) => this.table.owners[id] === this.options.name);
  }

  private followTable(): void {
    const own = this.ownShards();
    for (const [shard, tenure] of this.tenures) if (!own.includes(shard)) this.end(shard, tenure);
    for (const shard of own) {
      if (!this.tenures.has(shard) && !this.released.has(shard) && shard !== this.handingOver) this.open(shard);
    }
    if (this.handingOver !== undefined || this.released.size > 0) return;
    this.handingOver = surplusShard(this.options.name, this.table, this.options.shards);
    if (this.handingOver !== undefined) void this.handOver(this.handingOver);
  }

  private async handOver(shard: string): Promise<void> {
    await this.close(shard);
    this.released.add(shard);
    this.handingOver = undefined;
    this.nudge();
  }

  private open(shard: string): void {
    const life = new Lifetime(shard, this.ports, (error) => {
      this.ports.log.warn({ shard, cause: String(error) }, 'discarding the shard; it recovers if its lease holds');
      this.end(shard, tenure);
    });
    const tenure: Tenure<Running> = { life };
    this.tenures.set(shard, tenure);
    life.spawn(
      this.options.open(life).then((running) => {
        if (life.ended) return running.abandon();
        tenure.running = running;
        this.ports.log.info({ shard }, 'running the shard');
      }),
    );
  }

  private async close(shard: string): Promise<void> {
    const tenure = this.tenures.get(shard);
    if (tenure === undefined) return;
    if (tenure.running) {
      tenure.draining ??= Promise.race([tenure.running.drain(), sleep(this.ports.clock, MAX_DRAIN_MS)]);
      await tenure.draining;
    }
    this.end(shard, tenure);
  }

  private end(shard: string, tenure: Tenure<Running>): void {
    tenure.life.ended = true;
    tenure.running?.abandon();
    tenure.running = undefined;
    if (this.tenures.get(shard) === tenure) this.tenures.delete(shard);
  }
}
