import { DAY, fromIso, HOUR, MINUTE, toIso } from '@tranche/contracts';
import { expect, test } from 'vitest';
import { calendarOf, minuteOfDay } from '.';

const us = calendarOf('us-equity');
const china = calendarOf('cn-a-share');

test('New York opens an hour earlier in UTC after the weekend that the clocks go forward', () => {
  const friday = fromIso('2026-03-06T20:00:00Z');
  expect(toIso(us.nextClose(friday))).toBe('2026-03-06T21:00:00.000Z');
  expect(toIso(us.nextOpen(friday + HOUR))).toBe('2026-03-09T13:30:00.000Z');
  expect(toIso(us.addTradingTime(friday, 2 * HOUR))).toBe('2026-03-09T14:30:00.000Z');
  expect(us.tradingTimeBetween(friday, friday + 7 * DAY)).toBe(5 * 6.5 * HOUR + HOUR);
});

test('Shanghai breaks for lunch and stops before the closing auction', () => {
  const at = (time: string) => fromIso(`2026-03-02T${time}+08:00`);
  const times = ['09:29:59', '09:30:00', '11:29:59', '11:30:00', '13:00:00', '14:56:59', '14:57:00', '09:30:00'];
  expect(times.map((time) => china.isOpen(at(time)))).toEqual([false, true, true, false, true, true, false, true]);
  expect(china.addTradingTime(at('11:00:00'), 30 * MINUTE)).toBe(at('13:00:00'));
  expect(china.tradingTimeBetween(at('00:00:00'), at('23:00:00'))).toBe(237 * MINUTE);
  expect(china.tradingDay(at('00:00:00')) - china.tradingDay(at('00:00:00') - 1)).toBe(1);
});

test('24x7 never closes', () => {
  const always = calendarOf('24x7');
  const sunday = fromIso('2026-03-01T23:59:00Z');
  expect([always.isOpen(sunday), always.nextOpen(sunday), always.nextClose(sunday)]).toEqual([true, sunday, Infinity]);
  expect(always.tradingTimeBetween(sunday, always.addTradingTime(sunday, 9 * DAY))).toBe(9 * DAY);
  expect(always.tradingTimeBetween(sunday, sunday - 1)).toBe(0);
});

test.each(['UTC', 'America/New_York', 'Asia/Kolkata', 'Australia/Lord_Howe'])(
  'the minute of the day in %s agrees with Intl around each change of the clocks',
  (timeZone) => {
    const clock = new Intl.DateTimeFormat('en-GB', { timeZone, hour: '2-digit', minute: '2-digit', hourCycle: 'h23' });
    for (const day of ['2026-03-08', '2026-04-04', '2026-10-03', '2026-11-01']) {
      const midnight = fromIso(`${day}T00:00:00Z`);
      for (let time = midnight; time < midnight + DAY; time += 30 * MINUTE) {
        for (const instant of [time - 1_000, time]) {
          const [hours, minutes] = clock.format(instant / 1_000).split(':');
          expect(minuteOfDay(instant, timeZone)).toBe(Number(hours) * 60 + Number(minutes));
        }
      }
    }
  },
);
