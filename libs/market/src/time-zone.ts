import { DAY, MILLISECOND, MINUTE, SECOND, type Micros } from '@tranche/contracts';

/** The offsets within one UTC day. No zone changes its clocks twice in a day. */
interface DayOffsets {
  readonly before: Micros;
  readonly changesAt: Micros;
  readonly after: Micros;
}

/** Converts between UTC and a zone's wall clock. `Intl` is slow, so it is asked about each day only once. */
export class TimeZone {
  /** Absent for UTC: the first of these takes tens of milliseconds to load. */
  private readonly format: Intl.DateTimeFormat | undefined;
  private readonly days = new Map<number, DayOffsets>();

  constructor(name: string) {
    if (name !== 'UTC') this.format = new Intl.DateTimeFormat('en-US', { timeZone: name, timeZoneName: 'longOffset' });
  }

  /** The wall clock's reading, counted as if the zone were UTC. */
  toLocal(time: Micros): Micros {
    return time + this.offsetAt(time);
  }

  fromLocal(local: Micros): Micros {
    return local - this.offsetAt(local - this.offsetAt(local));
  }

  private offsetAt(time: Micros): Micros {
    const day = Math.floor(time / DAY);
    let offsets = this.days.get(day);
    if (!offsets) this.days.set(day, (offsets = this.offsetsOf(day)));
    return time < offsets.changesAt ? offsets.before : offsets.after;
  }

  private offsetsOf(day: number): DayOffsets {
    let [early, late] = [day * DAY, (day + 1) * DAY];
    const [before, after] = [this.lookUp(early), this.lookUp(late)];
    while (before !== after && late - early > SECOND) {
      const middle = early + Math.floor((late - early) / 2 / SECOND) * SECOND;
      if (this.lookUp(middle) === before) early = middle;
      else late = middle;
    }
    return { before, changesAt: late, after };
  }

  private lookUp(time: Micros): Micros {
    if (!this.format) return 0;
    const [, sign, hours = 0, minutes = 0] = /GMT(?:(.)(\d+):(\d+))?/.exec(this.format.format(time / MILLISECOND))!;
    return (sign === '+' ? 1 : -1) * (Number(hours) * 60 + Number(minutes)) * MINUTE;
  }
}

const zones = new Map<string, TimeZone>();

export function timeZoneOf(name: string): TimeZone {
  let zone = zones.get(name);
  if (!zone) zones.set(name, (zone = new TimeZone(name)));
  return zone;
}

/** 0 to 1,439, on the wall clock of an IANA zone. */
export function minuteOfDay(time: Micros, timezone: string): number {
  return Math.floor((timeZoneOf(timezone).toLocal(time) % DAY) / MINUTE);
}
