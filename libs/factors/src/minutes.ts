import { MINUTE, SECOND, type CalendarName, type Micros } from '@tranche/contracts';
import { CALENDAR_DATA, calendarOf, minuteOfDay } from '@tranche/market';

/** Minutes of the local day, from the first up to, and not including, the second. */
type Span = readonly [from: number, to: number];

interface MinuteRules {
  readonly kept: readonly Span[];
  /** Its rows count towards the minute that follows it. */
  readonly moved?: Span;
  readonly auctions?: readonly number[];
  /** A snapshot this close to its minute's end is the last that the exchange sends in it. */
  readonly lastSnapshotWithin?: Micros;
}

const at = (hours: number, minutes: number): number => hours * 60 + minutes;

const RULES: Readonly<Record<CalendarName, MinuteRules>> = {
  '24x7': { kept: [[0, at(24, 0)]] },
  'us-equity': { kept: CALENDAR_DATA['us-equity'].sessions!.map(({ open, close }) => [open / MINUTE, close / MINUTE]) },
  'cn-a-share': {
    kept: [
      [at(9, 25), at(11, 31)],
      [at(12, 59), at(14, 57)],
    ],
    moved: [at(9, 25), at(9, 30)],
    auctions: [at(9, 30), at(15, 0)],
    lastSnapshotWithin: SECOND,
  },
};

export const startOfMinute = (time: Micros): Micros => Math.floor(time / MINUTE) * MINUTE;

const holds = ([from, to]: Span, minute: number): boolean => minute >= from && minute < to;

export interface BarMinute {
  readonly day: number;
  readonly isAuction: boolean;
  /** The end of the day's next bar; Infinity after its last. */
  readonly nextEnd: Micros;
}

/** Which bar a time belongs to. Thousands of instruments ask about the same minute, so the last answers are kept. */
export class Minutes {
  readonly lastSnapshotWithin: Micros;
  private readonly rules: MinuteRules;
  private placed = { start: NaN, end: NaN };
  private described = { end: NaN, day: 0, isAuction: false, nextEnd: NaN };

  constructor(private readonly name: CalendarName) {
    this.rules = RULES[name];
    this.lastSnapshotWithin = this.rules.lastSnapshotWithin ?? 0;
  }

  /** The end of the bar that takes the rows of the minute from `start`; NaN where they are not kept. */
  barEndOf(start: Micros): Micros {
    if (start !== this.placed.start) this.placed = { start, end: this.place(start) };
    return this.placed.end;
  }

  describe(end: Micros): BarMinute {
    if (end === this.described.end) return this.described;
    const calendar = calendarOf(this.name);
    const day = calendar.tradingDay(end - MINUTE);
    const isAuction = this.rules.auctions?.includes(minuteOfDay(end - MINUTE, calendar.timezone)) ?? false;
    let nextEnd = NaN;
    for (let start = end; Number.isNaN(nextEnd); start += MINUTE)
      nextEnd = calendar.tradingDay(start) === day ? this.place(start) : Infinity;
    this.described = { end, day, isAuction, nextEnd };
    return this.described;
  }

  private place(start: Micros): Micros {
    const { kept, moved } = this.rules;
    const minute = minuteOfDay(start, CALENDAR_DATA[this.name].timezone);
    if (!kept.some((span) => holds(span, minute))) return NaN;
    return start + MINUTE * (1 + (moved && holds(moved, minute) ? moved[1] - minute : 0));
  }
}
