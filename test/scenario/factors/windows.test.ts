import { describe, expect, it } from 'vitest';
import { factorRig } from '../../support/factor-rig';

describe('a window', () => {
  it('closes when its own symbol has passed the end in both feeds', () => {
    const rig = factorRig();
    rig.book('10:00:59.999');
    rig.book('10:01:00');
    expect(rig.rows).toEqual([]);
    rig.trade('10:01:00', 100, 1, 1);
    expect(rig.rows).toMatchObject([{ time: '10:01', buyAmount: 0 }]);
  });

  it('is forced shut by another symbol, once that is past the end by the margin', () => {
    const rig = factorRig();
    rig.book('10:00:30');
    rig.trade('10:01:00.100', 100, 1, 1, { symbol: 'B' });
    rig.book('10:01:00.099', { symbol: 'B' });
    expect(rig.rows).toEqual([]);
    rig.book('10:01:00.100', { symbol: 'B' });
    expect(rig.rows).toMatchObject([{ time: '10:01', symbol: 'A' }]);
  });

  it('waits for a feed that lags by minutes', () => {
    const rig = factorRig();
    for (const time of ['10:00:10', '10:01:10', '10:02:10']) rig.book(time);
    rig.trade('10:00:20', 100, 1, 1);
    rig.trade('10:01:20', 100, 2, 1);
    expect(rig.finish('time', 'buyAmount')).toEqual([
      ['10:01', 100],
      ['10:02', 200],
      ['10:03', 0],
    ]);
  });

  it('closes when the feeds have been silent', () => {
    const rig = factorRig({ silenceMs: 2_000 });
    rig.book('10:00:30');
    expect(rig.pipeline.deadline).toBe(rig.at('10:01:02'));
    rig.pipeline.passTime(rig.at('10:01:01.999'));
    expect(rig.rows).toEqual([]);
    rig.pipeline.passTime(rig.at('10:01:02'));
    expect(rig.rows).toHaveLength(1);
  });

  it('takes unsorted rows while it is open, and counts those that come later', () => {
    const rig = factorRig();
    rig.trade('10:00:50', 100, 1, 1);
    rig.trade('10:01:00.050', 100, 1, 1, { symbol: 'B' });
    rig.trade('10:00:10', 100, 2, 1);
    rig.trade('10:01:00.200', 100, 1, 1, { symbol: 'B' });
    rig.trade('10:00:55', 100, 4, 1);
    rig.trade('10:00:55', 100, 4, 1, { symbol: 'B' });
    expect(rig.finish('time', 'symbol', 'buyAmount')[0]).toEqual(['10:01', 'A', 300]);
    expect(rig.pipeline.leftOut.late).toBe(2);
  });

  it('is flagged where the feed had a gap', () => {
    const rig = factorRig();
    rig.book('10:00:10');
    rig.pipeline.marks.markGap(rig.at('10:01:10'));
    rig.book('10:01:10');
    rig.book('10:02:10');
    expect(rig.finish('flaw').flat()).toEqual(['gap', 'gap', undefined]);
  });
});

describe('an empty minute', () => {
  it('carries the close with zero volume, up to the end of the data', () => {
    const rig = factorRig();
    rig.book('10:00:00', { lastPrice: 100, totalVolume: 7 });
    rig.book('10:02:30', { symbol: 'B' });
    rig.finish();
    const empty = { open: 100, minuteLow: 100, close: 100, volume: 0, buyAmount: 0, totalBuyVolume: 10, return1m: 0 };
    expect(rig.rows.filter(({ symbol }) => symbol === 'A')).toMatchObject([
      { volume: 7 },
      empty,
      { ...empty, time: '10:03' },
    ]);
  });

  it("has no bar before the instrument's first of the day", () => {
    const rig = factorRig();
    rig.book('23:58:00');
    rig.book('2026-03-03T00:05:00');
    expect(rig.finish('time').flat()).toEqual(['23:59', '00:00', '00:06']);
  });
});

describe('calendars', () => {
  it('cn-a-share moves the opening auction into 09:30, and keeps its hours', () => {
    const rig = factorRig({ calendar: 'cn-a-share' });
    rig.book('09:24:59', { lastPrice: 90 });
    rig.book('09:25:01', { lastPrice: 99 });
    rig.trade('09:25:01', 99, 1, 1);
    rig.book('09:30:03', { lastPrice: 101, openPrice: 100 });
    rig.book('11:31:00', { lastPrice: 90 });
    rig.book('14:57:00', { lastPrice: 90 });
    const times = rig.finish('time').flat();
    expect(rig.rows[0]).toMatchObject({ time: '09:31', open: 100, minuteLow: 99, buyAmount: 99 });
    expect([times.length, ...times.slice(120, 122), times.at(-1)]).toEqual([239, '11:31', '13:00', '14:57']);
    expect(rig.pipeline.leftOut.outsideCalendar).toBe(3);
  });

  it('cn-a-share waits for no snapshot after one from second 59, and loses none that comes anyway', () => {
    const rig = factorRig({ calendar: 'cn-a-share' });
    rig.book('10:00:59', { lastPrice: 100 });
    rig.book('10:00:59.500', { lastPrice: 101 });
    rig.trade('10:01:00', 100, 1, 1);
    expect(rig.rows).toMatchObject([{ time: '10:01', close: 101 }]);
  });

  it('us-equity keeps the regular session', () => {
    const rig = factorRig({ calendar: 'us-equity' });
    for (const time of ['09:29:59', '09:30:00', '16:00:00']) rig.book(time);
    const times = rig.finish('time').flat();
    expect([times.length, times[0], times.at(-1)]).toEqual([390, '09:31', '16:00']);
  });
});
