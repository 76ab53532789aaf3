import { caselessEnum, decimalOf, instrumentName, MINUTE, seconds, textOf, type Decimal } from '@tranche/contracts';
import type { DecimalText, Instrument, Micros, VolumeProfile } from '@tranche/contracts';
import { calendarOf, minuteOfDay } from '@tranche/market';
import * as z from 'zod';
import { defineAlgorithm } from '../algorithm';
import type { OrderDesk } from '../desk';
import { atLeastZero, lesserOf } from '../sizing';
import { invalid } from '../terms';
import { awaitSlice, repriceSecondsSchema, roomUnder, sweep } from './pacing';
import { rateSchema } from './pov';

const parameters = z.strictObject({
  profile: caselessEnum(['flat']).optional(),
  maxParticipation: rateSchema.optional(),
  repriceSeconds: repriceSecondsSchema,
});
type Parameters = z.output<typeof parameters>;

export interface Schedule {
  readonly nextAt: Micros;
  /** The weight from `nextAt` to `endAt`; 0 after the last slice. */
  readonly weightLeft: number;
  readonly endAt: Micros;
  /** What earlier slices lost to rounding. Without it, a small order would all go at the end. */
  readonly carry: DecimalText;
}

interface Window {
  readonly instrument: Instrument;
  readonly profile: VolumeProfile | undefined;
  readonly endAt: Micros;
}

/** One slice a minute, in proportion to the instrument's volume profile. */
export const vwap = defineAlgorithm({
  type: 'vwap',
  parameters,

  check(proposal, given) {
    if (!proposal.profile && !given.profile) {
      const cause = `${instrumentName(proposal.instrument)} has no volume profile; give it one, or say "flat"`;
      return invalid('algo.profile', cause);
    }
    if (!weightedMinutes(proposal, given, proposal.startAt).next().done) return undefined;
    return invalid('algo.profile', "no trading minute of the order's window has any weight");
  },

  start: (desk, given): Schedule => planFrom(desk, given, desk.startAt, '0'),

  decide(desk, given, stored) {
    const schedule = stored.endAt === desk.endAt ? stored : planFrom(desk, given, replanAt(desk, stored), stored.carry);
    const ceiling = (): Decimal | undefined => participationRoom(desk, given);
    if (schedule.weightLeft === 0) {
      const nextAt = sweep(desk, schedule.nextAt, given.repriceSeconds, ceiling);
      return nextAt === schedule.nextAt ? schedule : { ...schedule, nextAt };
    }
    if (desk.time >= schedule.nextAt) return sendSlice(desk, given, schedule);
    awaitSlice(desk, schedule.nextAt, ceiling);
    return schedule;
  },

  ceiling: participationRoom,
});

function sendSlice(desk: OrderDesk, given: Parameters, schedule: Schedule): Schedule {
  if (desk.cancel() || !desk.price) return schedule;
  const minutes = weightedMinutes(desk, given, schedule.nextAt);
  let { weightLeft } = schedule;
  let [minute, next] = [minutes.next().value, minutes.next().value];
  // The share of minutes that went by in a pause or an outage spreads over those that are left.
  while (minute && next && minuteAfter(minute.at) <= desk.time) {
    weightLeft -= minute.weight;
    [minute, next] = [next, minutes.next().value];
  }
  if (minute && minute.at > desk.time) {
    desk.wakeAt(minute.at);
    return { ...schedule, nextAt: minute.at, weightLeft };
  }

  const { remaining } = desk;
  const carry = lesserOf(remaining, decimalOf(schedule.carry));
  const share = minute && next ? Math.min(1, minute.weight / weightLeft) : 1;
  const planned = remaining.minus(carry).times(share).plus(carry);
  // Weights are doubles: 12 digits keep a third of 9 from becoming 2.999…, which would round down to 2.
  const amount = share === 1 ? remaining : planned.toSignificantDigits(12);
  if (desk.send(amount, { ceiling: participationRoom(desk, given) }) === 'held') return schedule;
  const nextAt = next?.at ?? desk.calendar.addTradingTime(desk.time, seconds(given.repriceSeconds));
  desk.wakeAt(nextAt);
  return {
    nextAt,
    weightLeft: minute && next ? Math.max(next.weight, weightLeft - minute.weight) : 0,
    endAt: schedule.endAt,
    carry: textOf(atLeastZero(planned.minus(remaining.minus(desk.unsent))).toSignificantDigits(17)),
  };
}

function participationRoom(desk: OrderDesk, { maxParticipation }: Parameters): Decimal | undefined {
  return maxParticipation === undefined ? undefined : roomUnder(desk, maxParticipation);
}

function planFrom(desk: OrderDesk, given: Parameters, from: Micros, carry: DecimalText): Schedule {
  let nextAt: Micros | undefined;
  let weightLeft = 0;
  for (const { at, weight } of weightedMinutes(desk, given, from)) {
    nextAt ??= at;
    weightLeft += weight;
  }
  return { nextAt: nextAt ?? desk.time, weightLeft, endAt: desk.endAt, carry };
}

function replanAt({ time }: OrderDesk, { nextAt, weightLeft }: Schedule): Micros {
  return weightLeft > 0 ? Math.min(nextAt, minuteAfter(time)) : minuteAfter(time);
}

function minuteAfter(time: Micros): Micros {
  return time - (time % MINUTE) + MINUTE;
}

/** The trading minutes that have weight. One that the window cuts counts in part. */
export function* weightedMinutes(
  { instrument, profile, endAt }: Window,
  given: Pick<Parameters, 'profile'>,
  from: Micros,
): Generator<{ at: Micros; weight: number }, undefined> {
  const calendar = calendarOf(instrument.calendar);
  for (let at = from; at < endAt; at = minuteAfter(at)) {
    if (!calendar.isOpen(at)) at = calendar.nextOpen(at);
    const whole = given.profile || !profile ? 1 : profile.weights[minuteOfDay(at, profile.timezone)]!;
    const weight = whole * ((Math.min(minuteAfter(at), endAt) - at) / MINUTE);
    if (weight > 0) yield { at, weight };
  }
}
