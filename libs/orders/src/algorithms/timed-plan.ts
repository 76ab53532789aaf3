import { fromIso, seconds, type Instrument, type Micros, type Setup } from '@tranche/contracts';
import { calendarOf } from '@tranche/market';
import type { OrderView } from '../view';
import { profileIn } from '../world';
import { weightedMinutes } from './vwap';

export type PlanStep = readonly [time: Micros, share: number];
type Planned = Pick<OrderView, 'algo' | 'startTime' | 'endTime'>;

/** The share of an order that is due by each time. Empty for an algorithm that does not go by the clock. */
export function timedPlan(order: Planned, instrument: Instrument, setup: Setup, mostSteps: number): PlanStep[] {
  if (order.algo.type === 'twap') return twapPlan(order, instrument, mostSteps);
  return order.algo.type === 'vwap' ? thinned(vwapPlan(order, instrument, setup), mostSteps) : [];
}

/** About `most` evenly spread items, the last among them. */
export function thinned<Item>(items: readonly Item[], most: number): Item[] {
  const every = Math.ceil(items.length / most);
  return items.filter((_, index) => index % every === 0 || index === items.length - 1);
}

/** Random sizes and gaps are drawn at their means. */
function twapPlan({ algo, startTime, endTime }: Planned, instrument: Instrument, mostSteps: number): PlanStep[] {
  const slices = algo.slices as number;
  const interval = algo.intervalSeconds as { min: number; max: number } | undefined;
  const calendar = calendarOf(instrument.calendar);
  const [start, end] = [fromIso(startTime), fromIso(endTime)];
  const gap = interval ? seconds((interval.min + interval.max) / 2) : calendar.tradingTimeBetween(start, end) / slices;
  return thinned([...Array(slices).keys()], mostSteps).map((slice) => [
    calendar.addTradingTime(start, Math.floor(slice * gap)),
    (slice + 1) / slices,
  ]);
}

function vwapPlan({ algo, startTime, endTime }: Planned, instrument: Instrument, setup: Setup): PlanStep[] {
  const window = { instrument, profile: profileIn(setup, instrument), endAt: fromIso(endTime) };
  const minutes = [...weightedMinutes(window, algo as { type: string; profile?: 'flat' }, fromIso(startTime))];
  const total = minutes.reduce((sum, { weight }) => sum + weight, 0);
  let done = 0;
  return minutes.map(({ at, weight }) => [at, (done += weight) / total]);
}
