import { EventKind, MILLISECOND, MINUTE, type FactorSettings, type Micros } from '@tranche/contracts';
import { startOfMinute } from './minutes';

/** Pairs are indexed by `EventKind`. */
export interface Marks {
  /** Every window that ends by then is closed. */
  readonly closed: [trades: Micros, snapshots: Micros];
  /** The host's time at the last row. */
  readonly heardAt: [trades: Micros, snapshots: Micros];
  /** Bars that end by then may lack rows. */
  readonly gapThrough: Micros;
}

const FEEDS = [EventKind.trade, EventKind.book] as const;

/** How far the two feeds have come, over all instruments. */
export class Watermarks implements Marks {
  closed: Marks['closed'] = [0, 0];
  heardAt: Marks['heardAt'] = [0, 0];
  gapThrough = 0;
  private readonly force: Micros;
  private readonly silence: Micros;

  constructor({ forceTriggerMs, silenceMs }: FactorSettings) {
    this.force = Math.round(forceTriggerMs * MILLISECOND);
    this.silence = Math.round(silenceMs * MILLISECOND);
  }

  /** A row from then on closes the feed's next minute. */
  closesAt(feed: EventKind): Micros {
    return this.closed[feed] + MINUTE + this.force;
  }

  /** True if the row closes a minute. */
  hear(feed: EventKind, time: Micros, now: Micros): boolean {
    this.heardAt[feed] = now;
    if (time < this.closesAt(feed)) return false;
    this.closed[feed] = startOfMinute(time - this.force);
    return true;
  }

  /** When the minute to `end` will no longer wait for a silent feed. */
  deadlineOf(end: Micros): Micros {
    const dueOf = (feed: EventKind): Micros =>
      this.closed[feed] < end ? Math.max(end, this.heardAt[feed]) + this.silence : Infinity;
    return Math.min(dueOf(EventKind.trade), dueOf(EventKind.book));
  }

  passTime(now: Micros): void {
    const { closed, heardAt } = this;
    const through = now - this.silence;
    for (const feed of FEEDS)
      if (heardAt[feed] <= through) closed[feed] = Math.max(closed[feed], startOfMinute(through));
  }

  /** Says that events are missing before one at `time`. */
  markGap(time: Micros): void {
    this.gapThrough = startOfMinute(time) + MINUTE;
  }

  save(): Marks {
    return { closed: [...this.closed], heardAt: [...this.heardAt], gapThrough: this.gapThrough };
  }

  restore({ closed, heardAt, gapThrough }: Marks): void {
    this.closed = [...closed];
    this.heardAt = [...heardAt];
    this.gapThrough = gapThrough;
  }
}
