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

/** Every reply and event prints times, and most fall in the same minute as the one before. */
let printed = { minute: NaN, text: '' };

/** ISO 8601 in UTC, with milliseconds, and microseconds where there are any. */
export function toIso(time: Micros): string {
  const minute = Math.floor(time / MINUTE) * MINUTE;
  if (minute !== printed.minute) printed = { minute, text: new Date(minute / MILLISECOND).toISOString().slice(0, -7) };
  const digits = String(time - minute).padStart(8, '0');
  return `${printed.text}${digits.slice(0, 2)}.${digits.slice(2, time % MILLISECOND === 0 ? 5 : 8)}Z`;
}

/** Reads a valid ISO 8601 time with a zone. Digits below a microsecond are dropped. */
export function fromIso(text: string): Micros {
  const belowMillis = /\.\d{3}(\d{1,3})/.exec(text)?.[1] ?? '';
  return Date.parse(text) * MILLISECOND + Number(belowMillis.padEnd(3, '0'));
}
