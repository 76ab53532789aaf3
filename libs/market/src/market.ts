import {
  EventField,
  EventKind,
  type InstrumentRef,
  type MarketView,
  type Micros,
  type Quote,
  type Setup,
  type Tape,
  type Traded,
  type Trigger,
} from '@tranche/contracts';
import type { Book } from './book';
import { Feed, type FeedSnapshot, type Ticks } from './feed';
import { indexOfInstrument } from './instrument-index';
import { Triggers, type Watch } from './triggers';

export type Tick = { readonly type: 'book' } | { readonly type: 'trade' };

const BOOK_TICK: Tick = { type: 'book' };
const TRADE_TICK: Tick = { type: 'trade' };
const TRIGGERED = { type: 'market' } as const;

/** The market as one shard knows it: each instrument's latest book and totals, and who waits for what. */
export class Market implements MarketView {
  private readonly byIndex: Triggers[];
  private readonly watches = new Map<string, Watch>();
  private readonly borrowed: Book[] = [];
  private readonly crossed: Watch[] = [];
  private watchCount = 0;

  /** `notify` steps the actor at once. That step may watch or follow again, but may not apply an event. */
  constructor(
    private readonly setup: Pick<Setup, 'instruments' | 'dataEndsAt'>,
    private readonly notify: (address: string, message: unknown) => void,
  ) {
    this.byIndex = setup.instruments.map(
      (instrument, index) => new Triggers(new Feed(instrument, setup.dataEndsAt?.[index] ?? Infinity)),
    );
  }

  /** Takes the event at `offset`. The tape must stay unchanged until `release`. */
  apply(tape: Tape, offset: number): void {
    const triggers = this.byIndex[tape[offset + EventField.instrument]! | 0]!;
    const { feed } = triggers;
    const isBook = tape[offset + EventField.kind] === EventKind.book;
    if (isBook) {
      if (!feed.book.isBorrowed) this.borrowed.push(feed.book);
      feed.takeBook(tape, offset);
    } else feed.takeTrade(tape, offset);
    // Collected before any actor runs, so that a trigger set during this event waits for a later one.
    triggers.collect(isBook, this.crossed);
    const { follower } = feed;
    if (follower?.wants(isBook, tape[offset + EventField.time]!)) {
      this.notify(follower.address, isBook ? BOOK_TICK : TRADE_TICK);
    }
    if (this.crossed.length > 0) this.fire();
  }

  /** Copies out the books that point into a tape, which may then be reused or freed. */
  release(): void {
    for (const book of this.borrowed.splice(0)) book.copyOut();
  }

  snapshotOf(index: number): FeedSnapshot {
    return this.byIndex[index]!.feed.snapshot();
  }

  restore(index: number, snapshot: FeedSnapshot): void {
    const triggers = this.byIndex[index]!;
    triggers.feed.restore(snapshot);
    triggers.collect(true, this.crossed);
    this.fire();
  }

  ticks(instrument: InstrumentRef): Ticks {
    return this.find(instrument).feed;
  }

  quote(instrument: InstrumentRef): Quote | undefined {
    return this.find(instrument).feed.quote();
  }

  traded(instrument: InstrumentRef): Traded | undefined {
    return this.find(instrument).feed.totals.read();
  }

  hasEnded(instrument: InstrumentRef, time: Micros): boolean {
    return time > this.find(instrument).feed.endsAt;
  }

  watch(address: string, triggers: readonly Trigger[]): void {
    const previous = this.watches.get(address);
    if (previous) previous.live = false;
    if (triggers.length === 0) {
      if (previous) this.watches.delete(address);
      return;
    }
    const watch: Watch = { address, sequence: this.watchCount++, live: true };
    this.watches.set(address, watch);
    for (const trigger of triggers) {
      if (trigger.on === 'book') this.find(trigger.instrument).awaitBook(watch);
      else if (trigger.on === 'volume') this.find(trigger.instrument).awaitVolume(trigger.atLeast, watch);
      else this.find(trigger.spot).awaitBasis(this.find(trigger.future), trigger, watch);
    }
  }

  private fire(): void {
    for (const watch of this.crossed.splice(0)) {
      if (!watch.live) continue;
      this.watch(watch.address, []);
      this.notify(watch.address, TRIGGERED);
    }
  }

  private find(instrument: InstrumentRef): Triggers {
    return this.byIndex[indexOfInstrument(this.setup, instrument)]!;
  }
}
