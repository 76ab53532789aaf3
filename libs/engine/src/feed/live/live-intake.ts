import { BookField, EventField, EventKind, MINUTE, type Micros, type Setup, type Tape } from '@tranche/contracts';
import type { Clock, Shard } from '@tranche/runtime';
import type { Frame, Sync } from '../frames';
import type { Intake } from '../intake';
import { emptyBooks } from './empty-books';

/** A living feed sends several frames in this time, however quiet the market is. */
const FEED_SILENCE_MS = 2_000;

/** What a shard on the wall clock does about its feed: distrusts its timestamps, and notices when it is gone. */
export class LiveIntake {
  /** By instrument: since when no event has been missed. Not stored, since a shard that restarts has missed some. */
  private readonly wholeSince: Micros[];
  private heardAt = Infinity;
  private heardThrough: Micros = 0;
  /** The events before this number have been looked at. */
  private nextEvent = 0;

  constructor(
    private readonly setup: Setup,
    private readonly intake: Intake,
    private readonly shard: Shard,
    private readonly clock: Clock,
  ) {
    this.wholeSince = setup.instruments.map(() => Infinity);
    intake.factors.lacksEvents = ({ instrument, time }) =>
      time - MINUTE < this.wholeSince[instrument]! || time > this.heardThrough;
  }

  /** A live feed's id is a number that grows with each start. */
  isReplaced({ feedId }: Frame | Sync): boolean {
    return Number(feedId) < Number(this.shard.feed?.id);
  }

  /** The call as the shard is to take it: with nothing in it that would move time past the wall clock. */
  admit(call: Frame | Sync): Frame | Sync {
    const now = this.shard.stage.time;
    if (call.type === 'sync') {
      if (!this.intake.canTake(call.feedId, call.from)) this.noteSync(call, now);
      return call;
    }
    if (!this.intake.canTake(call.feedId, call.from)) return call;
    this.heardAt = this.clock.now();
    this.heardThrough = Math.max(this.heardThrough, call.time);
    return { ...call, time: now, tape: this.noteEvents(call, now) };
  }

  checkSilence(): void {
    if (this.clock.now() - this.heardAt < FEED_SILENCE_MS) return;
    this.heardAt = Infinity;
    this.wholeSince.fill(Infinity);
    this.intake.loseFeed(emptyBooks(this.setup, this.shard.stage.time));
  }

  private noteSync({ from, start, snapshots }: Sync, now: Micros): void {
    this.heardAt = this.clock.now();
    this.nextEvent = from;
    snapshots.forEach(({ book }, index) => {
      this.wholeSince[start + index] = book !== null && book.length > BookField.levels ? now : Infinity;
    });
  }

  private noteEvents({ from, tape: given }: Frame, now: Micros): Tape {
    let tape = given;
    let event = from;
    for (let offset = 0; offset < tape.length; offset += tape[offset]!, event++) {
      if (tape[offset + EventField.time]! > now) {
        // Shards in the feed's own process share its tape.
        if (tape === given) tape = given.slice();
        tape[offset + EventField.time] = now;
      }
      if (event < this.nextEvent || tape[offset + EventField.kind] !== EventKind.book) continue;
      const index = tape[offset + EventField.instrument]!;
      const isEmpty = tape[offset + EventField.size] === BookField.levels;
      this.wholeSince[index] = isEmpty ? Infinity : Math.min(this.wholeSince[index]!, tape[offset + EventField.time]!);
    }
    this.nextEvent = Math.max(this.nextEvent, event);
    return tape;
  }
}
