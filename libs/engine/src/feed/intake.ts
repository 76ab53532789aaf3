import { EventField, type Micros, type Setup, type Tape } from '@tranche/contracts';
import { Market } from '@tranche/market';
import type { Address, Shard } from '@tranche/runtime';
import type { FactorDesk } from '../factors/factor-desk';
import type { Sync } from './frames';

/** A shard's end of the feed: moves its time, keeps its market, and skips events that its actors have had. */
export class Intake {
  readonly market: Market;
  private shard!: Shard;
  /** How many events the market has seen; undefined while it has not been synced. */
  private seen: { feedId: string; events: number } | undefined;
  private synced = 0;
  /** While the market is behind the stored actors: those whose triggers fired, to be woken once it has caught up. */
  private heldBack: Map<Address, unknown> | undefined;

  constructor(
    setup: Setup,
    readonly factors: FactorDesk,
  ) {
    this.market = new Market(setup, (address, message) => {
      if (this.heldBack === undefined) this.shard.notify(address, message);
      else if ((message as { type: string }).type === 'market') this.heldBack.set(address, message);
    });
  }

  get hasMarket(): boolean {
    return this.seen !== undefined && this.heldBack === undefined;
  }

  attach(shard: Shard): void {
    this.shard = shard;
    this.factors.attach(shard);
  }

  canTake(feedId: string, from: number): boolean {
    return from === 0 || (this.seen?.feedId === feedId && this.seen.events >= from);
  }

  sync({ feedId, from, start, snapshots, last }: Omit<Sync, 'type' | 'deploymentId'>): void {
    // A shard that changed hands half-way through has missed the first pieces, and asks again at the next frame.
    if (this.canTake(feedId, from) || (start > 0 && start !== this.synced)) return;
    this.synced = start + snapshots.length;
    this.heldBack ??= new Map();
    snapshots.forEach((snapshot, index) => this.market.restore(start + index, snapshot));
    if (last) this.seen = { feedId, events: from };
  }

  /** Takes the events of a tape that starts at the feed's event number `from`. */
  take(feedId: string, from: number, tape: Tape): void {
    const { market, shard, factors } = this;
    const { stage } = shard;
    const seen = this.seen?.feedId === feedId ? this.seen.events : 0;
    const stored = shard.feed?.id === feedId ? shard.feed.events : 0;
    let event = from;
    let offset = 0;
    for (; offset < tape.length && event < Math.max(seen, stored); offset += tape[offset]! | 0, event++) {
      if (event < seen) continue;
      this.heldBack ??= new Map();
      market.apply(tape, offset);
    }
    if (event >= stored) this.wakeHeldBack();
    if (from > stored) factors.markGap(tape);
    for (; offset < tape.length; offset += tape[offset]! | 0, event++) {
      stage.runUntil(tape[offset + EventField.time]!);
      market.apply(tape, offset);
      if (factors.actor !== undefined) factors.take(tape, offset);
    }
    market.release();
    this.seen = { feedId, events: Math.max(seen, event) };
    shard.feed = { id: feedId, events: Math.max(stored, event) };
  }

  /** Takes books that stand for a feed that has gone. If it comes back, it has to sync. */
  loseFeed(books: Tape): void {
    for (let offset = 0; offset < books.length; offset += books[offset]!) this.market.apply(books, offset);
    this.market.release();
    this.seen = undefined;
  }

  /** Timers come after the events of their time, so call this only when the feed has no more up to `time`. */
  passTime(time: Micros): void {
    if (time < this.shard.stage.time) return;
    this.shard.stage.runUntil(time);
    this.shard.stage.wakeDue();
  }

  private wakeHeldBack(): void {
    const heldBack = this.heldBack ?? [];
    this.heldBack = undefined;
    for (const [address, message] of heldBack) this.shard.notify(address, message);
  }
}
