import { Recent } from './recent';

/** Microseconds since the epoch, or a span of them. */
export type Micros = number;

export const MILLISECOND: Micros = 1_000;
export const SECOND: Micros = 1_000_000;
export const MINUTE: Micros = 60 * SECOND;
export const HOUR: Micros = 60 * MINUTE;
export const DAY: Micros = 24 * HOUR;

export function seconds(count: number): Micros {
  return Math.round(count * SECOND);
}

/** Every view of an order prints several times, nearly all of today or tomorrow. */
const dates = new Recent((day: number): string => new Date((day * DAY) / MILLISECOND).toISOString().slice(0, -13));

const padded = (figure: number, digits: number): string => String(Math.floor(figure)).padStart(digits, '0');
const TWO_DIGITS = Array.from({ length: 60 }, (_, figure) => padded(figure, 2));

/** ISO 8601 in UTC, with milliseconds, and microseconds where there are any. */
export function toIso(time: Micros): string {
  const day = Math.floor(time / DAY);
  const second = Math.floor((time - day * DAY) / SECOND);
  const micros = Math.floor(time - day * DAY - second * SECOND);
  const clock = `${TWO_DIGITS[Math.floor(second / 3_600)]}:${TWO_DIGITS[Math.floor(second / 60) % 60]}:${TWO_DIGITS[second % 60]}`;
  return `${dates.get(day)}${clock}.${micros % MILLISECOND === 0 ? padded(micros / MILLISECOND, 3) : padded(micros, 6)}Z`;
}

/** Reads a valid ISO 8601 time with a zone. Digits below a microsecond are dropped. */
export function fromIso(text: string): Micros {
  const belowMillis = /\.\d{3}(\d{1,3})/.exec(text)?.[1] ?? '';
  return Date.parse(text) * MILLISECOND + Number(belowMillis.padEnd(3, '0'));
}
