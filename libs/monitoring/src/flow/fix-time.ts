import { DAY, HOUR, MINUTE, type Micros } from '@tranche/contracts';

/** FIX's UTCTimestamp. Second 60 is a leap second, and belongs to the minute that it is written in. */
const UTC_TIMESTAMP = /^(\d{4})(\d\d)(\d\d)-([01]\d|2[0-3]):([0-5]\d):(?:[0-5]\d|60)(?:\.\d{1,12})?Z?$/;

const MINUTE_LENGTH = 'YYYYMMDD-HH:MM'.length;

/** Gives the start of the minute that a FIX time is in, or NaN. Most times are in the same minute as the one before. */
export function fixMinuteReader(): (text: string) => Micros {
  let written = '';
  let minute = NaN;
  return (text) => {
    if (!UTC_TIMESTAMP.test(text)) return NaN;
    if (written === '' || !text.startsWith(written)) [written, minute] = [text.slice(0, MINUTE_LENGTH), minuteOf(text)];
    return minute;
  };
}

function minuteOf(text: string): Micros {
  const match = UTC_TIMESTAMP.exec(text)!;
  const midnight = midnightOf(Number(match[1]), Number(match[2]), Number(match[3]));
  return midnight + Number(match[4]) * HOUR + Number(match[5]) * MINUTE;
}

function midnightOf(year: number, month: number, day: number): Micros {
  const start = Date.UTC(year, month - 1, day);
  const exists = month >= 1 && month <= 12 && day >= 1 && (day <= 28 || start < Date.UTC(year, month, 1));
  return exists && year >= 1971 && year < 2200 ? (start / 86_400_000) * DAY : NaN;
}
