import {
  Decimal,
  MILLISECOND,
  nonNegativeDecimalSchema,
  numberOrText,
  SECOND,
  seconds,
  type Micros,
} from '@tranche/contracts';
import { calendarOf } from '@tranche/market';
import * as z from 'zod';
import { defineAlgorithm } from '../algorithm';
import type { OrderDesk } from '../desk';
import { MAX_SLICES } from '../limits';
import { secondsSchema } from '../request';
import { awaitSlice, repriceSecondsSchema, sweep } from './pacing';

const LARGEST_CHILD_IN_SLICES = 3;

const parameters = z.strictObject({
  slices: numberOrText(z.int().min(1).max(MAX_SLICES)),
  sizeJitter: nonNegativeDecimalSchema.optional(),
  intervalSeconds: z
    .strictObject({ min: secondsSchema, max: secondsSchema })
    .refine(({ min, max }) => min <= max, 'min must not be above max')
    .optional(),
  repriceSeconds: repriceSecondsSchema,
});
type Parameters = z.output<typeof parameters>;

export interface Schedule {
  /** Fewer than asked for if the minimum requires it; 0 until a price has shown what the minimum is. */
  readonly slices: number;
  readonly sent: number;
  readonly nextAt: Micros;
  /** The even spacing, and the end time that it was worked out for. */
  readonly interval: Micros;
  readonly endAt: Micros;
}

/** Equal slices over time. */
export const twap = defineAlgorithm({
  type: 'twap',
  parameters,

  check({ instrument, startAt, endAt, warn }, { slices, intervalSeconds }) {
    const window = calendarOf(instrument.calendar).tradingTimeBetween(startAt, endAt);
    if (intervalSeconds && (slices - 1) * seconds(intervalSeconds.max) >= window) {
      warn(`${slices} slices up to ${intervalSeconds.max} s apart may not all fit in the order's window`);
    }
    return undefined;
  },

  start: (desk): Schedule => ({ slices: 0, sent: 0, nextAt: desk.startAt, interval: 0, endAt: desk.endAt }),

  decide(desk, given, stored) {
    let schedule = stored;
    if (desk.resumed && schedule.nextAt < desk.time) schedule = { ...schedule, nextAt: desk.time };
    if (schedule.slices === 0) {
      if (!desk.price) return schedule;
      const slices = sliceCount(desk, given);
      schedule = { ...schedule, slices, interval: spacing(desk, desk.startAt, slices), endAt: desk.endAt };
    }
    const ceiling = (): Decimal => largestChild(desk, schedule.slices);
    if (schedule.sent >= schedule.slices) {
      const nextAt = sweep(desk, schedule.nextAt, given.repriceSeconds, ceiling);
      return nextAt === schedule.nextAt ? schedule : { ...schedule, nextAt };
    }
    if (schedule.endAt !== desk.endAt && !given.intervalSeconds) schedule = respaced(desk, schedule);
    if (desk.time >= schedule.nextAt) return sendSlice(desk, given, schedule);
    awaitSlice(desk, schedule.nextAt, ceiling);
    return schedule;
  },

  ceiling: (desk, given, { slices }) => largestChild(desk, slices || sliceCount(desk, given)),
});

function sendSlice(desk: OrderDesk, given: Parameters, schedule: Schedule): Schedule {
  if (desk.cancel() || !desk.price) return schedule;
  const { calendar, time } = desk;
  const { slices, interval } = schedule;
  const late = calendar.tradingTimeBetween(schedule.nextAt, time);
  // Even slices that an outage or a missing book has cost are dropped, so that the rest still fit in the window.
  const missed = given.intervalSeconds ? 0 : Math.min(Math.floor(late / interval), slices - schedule.sent - 1);
  const sent = schedule.sent + missed + 1;
  const amount = sliceAmount(desk, given, slices, sent);
  if (desk.send(amount, { ceiling: largestChild(desk, slices) }) === 'held') return schedule;

  const gap = given.intervalSeconds ? randomGap(desk.random(2 * sent), given.intervalSeconds) : interval;
  // The wait for a cancel must not push every later slice back.
  const lost = late - missed * interval;
  const wait = sent === slices ? seconds(given.repriceSeconds) : lost < gap ? gap - lost : gap;
  const nextAt = calendar.addTradingTime(time, wait);
  desk.wakeAt(nextAt);
  return { slices, sent, nextAt, interval, endAt: schedule.endAt };
}

function sliceAmount(desk: OrderDesk, { sizeJitter }: Parameters, slices: number, number: number): Decimal {
  const { remaining } = desk;
  const later = slices - number;
  if (later === 0) return remaining;
  let amount = remaining.div(later + 1);
  if (sizeJitter) {
    const even = desk.size.div(slices);
    const [least, most] = [Decimal.max(even.minus(sizeJitter), desk.minimum), even.plus(sizeJitter)];
    // Only sizes that leave the later slices able to stay within the jitter too.
    const low = Decimal.max(least, remaining.minus(most.times(later)));
    const high = Decimal.min(most, remaining.minus(least.times(later)));
    if (low.lte(high)) amount = low.plus(high.minus(low).times(desk.random(2 * number + 1)));
  }
  const { minimum } = desk;
  return amount.lt(minimum) ? minimum : amount;
}

/** Whole seconds where the bounds are whole, else milliseconds, so that both ends do come up. */
function randomGap(random: number, { min, max }: { min: number; max: number }): Micros {
  const grain = Number.isInteger(min) && Number.isInteger(max) ? SECOND : MILLISECOND;
  return seconds(min) + grain * Math.floor(random * (Math.floor((seconds(max) - seconds(min)) / grain) + 1));
}

function sliceCount(desk: OrderDesk, { slices }: Parameters): number {
  return Math.max(1, Math.min(slices, desk.size.divToInt(desk.minimum).toNumber()));
}

/** An amended size or a moved price can put the cap under the minimum, where nothing could be sent at all. */
function largestChild(desk: OrderDesk, slices: number): Decimal {
  const [cap, { minimum }] = [desk.size.times(LARGEST_CHILD_IN_SLICES).div(slices), desk];
  const twoSmallest = minimum.plus(minimum);
  return cap.lt(twoSmallest) ? twoSmallest : cap;
}

function spacing(desk: OrderDesk, from: Micros, gaps: number): Micros {
  return Math.max(1, Math.floor(desk.calendar.tradingTimeBetween(from, desk.endAt) / gaps));
}

/** Spreads the slices that are left over an amended window. */
function respaced(desk: OrderDesk, schedule: Schedule): Schedule {
  const isDue = desk.time >= schedule.nextAt;
  const interval = spacing(desk, desk.time, schedule.slices - schedule.sent + (isDue ? 0 : 1));
  const nextAt = isDue ? desk.time : desk.calendar.addTradingTime(desk.time, interval);
  return { ...schedule, interval, nextAt, endAt: desk.endAt };
}
