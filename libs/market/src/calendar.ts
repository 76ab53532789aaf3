import { DAY, type CalendarName, type Micros } from '@tranche/contracts';
import { CALENDAR_DATA, type CalendarData, type Session } from './calendar-data';
import { timeZoneOf, type TimeZone } from './time-zone';

const ALWAYS: Session = { open: -Infinity, close: Infinity };

// Day 0 was a Thursday.
const isWeekend = (day: number): boolean => (day + 3) % 7 >= 5;

export class Calendar {
  readonly timezone: string;
  private readonly zone: TimeZone;
  /** The last session found, and the earliest time for which it is known to be the answer. */
  private found: Session = ALWAYS;
  private foundFrom: Micros = Infinity;

  constructor(private readonly data: CalendarData) {
    this.timezone = data.timezone;
    this.zone = timeZoneOf(data.timezone);
  }

  isOpen(time: Micros): boolean {
    return this.sessionFrom(time).open <= time;
  }

  /** `time` itself while the market is open. */
  nextOpen(time: Micros): Micros {
    return Math.max(time, this.sessionFrom(time).open);
  }

  /** The end of the current session, or else of the next. Infinity for a market that never closes. */
  nextClose(time: Micros): Micros {
    return this.sessionFrom(time).close;
  }

  /** 0 unless `from` is before `to`. */
  tradingTimeBetween(from: Micros, to: Micros): Micros {
    let total = 0;
    for (let time = this.nextOpen(from); time < to;) {
      const close = this.nextClose(time);
      total += Math.min(close, to) - time;
      time = close < to ? this.nextOpen(close) : to;
    }
    return total;
  }

  /** Always a time at which the market is open: a span that ends on a close gives the next open. */
  addTradingTime(from: Micros, span: Micros): Micros {
    let time = this.nextOpen(from);
    let left = span;
    for (let close = this.nextClose(time); time + left >= close; close = this.nextClose(time)) {
      left -= close - time;
      time = this.nextOpen(close);
    }
    return time + left;
  }

  /** Days since 1970-01-01 on the market's wall clock. */
  tradingDay(time: Micros): number {
    return Math.floor(this.zone.toLocal(time) / DAY);
  }

  /** The first session that closes after `time`. */
  private sessionFrom(time: Micros): Session {
    const { sessions } = this.data;
    if (!sessions) return ALWAYS;
    if (time >= this.foundFrom && time < this.found.close) return this.found;
    for (let day = this.tradingDay(time); ; day++) {
      if (isWeekend(day)) continue;
      for (const session of sessions) {
        const close = this.zone.fromLocal(day * DAY + session.close);
        if (close <= time) continue;
        this.found = { open: this.zone.fromLocal(day * DAY + session.open), close };
        this.foundFrom = Math.min(time, this.found.open);
        return this.found;
      }
    }
  }
}

const calendars = new Map<CalendarName, Calendar>();

export function calendarOf(name: CalendarName): Calendar {
  let calendar = calendars.get(name);
  if (!calendar) calendars.set(name, (calendar = new Calendar(CALENDAR_DATA[name])));
  return calendar;
}
