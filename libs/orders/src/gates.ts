import { instrumentName, MILLISECOND, SECOND, seconds, type Instrument, type Micros } from '@tranche/contracts';
import { calendarOf } from '@tranche/market';
import { MAX_WORKING_CHILDREN, REJECTS_BEFORE_PAUSE } from './limits';
import { childrenOf, type LegName } from './order';
import { isBook, type Book } from './pricing';
import type { Turn } from './turn';

// What holds a child back. Each gate that is shut says why, and arranges to wake the order when it may open.

const PACE_BUCKET: Micros = 100 * MILLISECOND;

/** The book, if the market is open and the book is whole and fresh. */
export function tradableBook(turn: Turn, instrument: Instrument): Book | undefined {
  const { time, world } = turn;
  const calendar = calendarOf(instrument.calendar);
  if (world.market.hasEnded(instrument, time)) {
    turn.waitFor(`market data: that of ${instrumentName(instrument)} has ended`);
  } else if (!calendar.isOpen(time)) {
    turn.waitFor(`the market of ${instrumentName(instrument)} to open`);
    turn.wakeAt(calendar.nextOpen(time));
  } else {
    const quote = world.market.quote(instrument);
    const whole = isBook(quote);
    if (whole && time - quote.time <= seconds(world.setup.risk.maxBookAgeSeconds)) return quote;
    const fault = whole ? 'the latest is stale' : quote ? 'the latest is crossed or one-sided' : 'there is none yet';
    waitForBook(turn, instrument, `a book of ${instrumentName(instrument)}: ${fault}`);
  }
  return undefined;
}

export function waitForBook(turn: Turn, { venue, symbol }: Instrument, why: string): void {
  turn.waitFor(why);
  turn.wakeOn({ on: 'book', instrument: { venue, symbol } });
}

export function maySend(turn: Turn, leg: LegName): boolean {
  if (childrenOf(turn.order, leg).length >= MAX_WORKING_CHILDREN) {
    turn.waitFor(`one of its ${MAX_WORKING_CHILDREN} working children to close`);
    return false;
  }
  return hasBackedOff(turn, leg) && isWithinPace(turn);
}

function hasBackedOff(turn: Turn, leg: LegName): boolean {
  const setback = turn.order.setbacks?.[leg];
  if (!setback) return true;
  const { at, rejects, reason } = setback;
  const until = at + SECOND * 2 ** Math.max(0, Math.min(rejects, REJECTS_BEFORE_PAUSE - 1) - 1);
  if (turn.time >= until) return true;
  if (rejects === 0) {
    // An ioc child has just taken all that this book offered.
    const instrument = turn.instrument(leg);
    if ((turn.world.market.quote(instrument)?.time ?? at) > at) return true;
    waitForBook(turn, instrument, 'new liquidity');
  }
  turn.waitFor(`another try after a reject: ${reason}`);
  turn.wakeAt(until);
  return false;
}

function isWithinPace(turn: Turn): boolean {
  const recent = lastSecond(turn);
  const cap = turn.world.setup.risk.maxChildrenPerSecond;
  if (recent.reduce((sum, [, count]) => sum + count, 0) < cap) return true;
  turn.waitFor(`the cap of ${cap} children a second`);
  turn.wakeAt(recent[0]![0] + SECOND);
  return false;
}

/** A bucket counts until a second after its latest child, so no span of a second ever holds more than the cap. */
export function countTowardsPace(turn: Turn): void {
  const recent = lastSecond(turn);
  const last = recent.at(-1);
  const isSameBucket = last && Math.floor(last[0] / PACE_BUCKET) === Math.floor(turn.time / PACE_BUCKET);
  turn.order.pace = isSameBucket
    ? recent.with(-1, [turn.time, last[1] + 1])
    : recent.toSpliced(recent.length, 0, [turn.time, 1]);
}

function lastSecond({ order, time }: Turn): (readonly [Micros, number])[] {
  return order.pace?.filter((bucket) => bucket[0] > time - SECOND) ?? [];
}
