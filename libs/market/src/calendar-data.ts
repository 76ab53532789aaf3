import { HOUR, MINUTE, type CalendarName, type Micros } from '@tranche/contracts';

/** From `open` up to, and not including, `close`. */
export interface Session {
  readonly open: Micros;
  readonly close: Micros;
}

export interface CalendarData {
  readonly timezone: string;
  /** Monday to Friday, counted from local midnight. Absent for a market that never closes. */
  readonly sessions?: readonly Session[];
}

const at = (hours: number, minutes: number): Micros => hours * HOUR + minutes * MINUTE;

/** Holidays and early closes are not listed: such a day counts as open, and its stale book stops orders from sending. */
export const CALENDAR_DATA: Readonly<Record<CalendarName, CalendarData>> = {
  '24x7': { timezone: 'UTC' },
  'us-equity': { timezone: 'America/New_York', sessions: [{ open: at(9, 30), close: at(16, 0) }] },
  'cn-a-share': {
    timezone: 'Asia/Shanghai',
    sessions: [
      { open: at(9, 30), close: at(11, 30) },
      { open: at(13, 0), close: at(14, 57) },
    ],
  },
};
