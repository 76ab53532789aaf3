import { fromIso, instrumentKey, seconds, type Micros, type Setup } from '@tranche/contracts';
import { calendarOf } from '@tranche/market';
import { weightedMinutes, type OrderView } from '@tranche/orders';
import type { Series } from '../page/model';
import type { Track } from './market-samples';
import { changesOf, type Point } from './points';

/** The share of the order that its algorithm means to have done by each time. Not every algorithm has such a plan. */
export function scheduleSeries(order: OrderView, track: Track, setup: Setup, mostSteps: number): Series[] {
  const { type } = order.algo;
  const plan = { twap: twapPlan, vwap: vwapPlan, pov: povPlan };
  if (!Object.hasOwn(plan, type)) return [];
  const steps = plan[type as keyof typeof plan](order, track, setup);
  const every = Math.ceil(steps.length / mostSteps);
  const points = changesOf(steps.filter((_, index) => index % every === 0 || index === steps.length - 1));
  return [{ name: type === 'pov' ? 'Allowed by volume' : 'Schedule', draw: 'dashes', tone: 'orange', points }];
}

const windowOf = (order: OrderView): [Micros, Micros] => [fromIso(order.startTime), fromIso(order.endTime)];

/** Random sizes and gaps are drawn at their means. */
function twapPlan(order: OrderView, { instrument }: Track): Point[] {
  const slices = order.algo.slices as number;
  const interval = order.algo.intervalSeconds as { min: number; max: number } | undefined;
  const calendar = calendarOf(instrument.calendar);
  const [start, end] = windowOf(order);
  const gap = interval ? seconds((interval.min + interval.max) / 2) : calendar.tradingTimeBetween(start, end) / slices;
  return Array.from({ length: slices }, (_, slice) => [
    calendar.addTradingTime(start, Math.floor(slice * gap)),
    (slice + 1) / slices,
  ]);
}

function vwapPlan(order: OrderView, { instrument }: Track, { profiles }: Setup): Point[] {
  const [start, endAt] = windowOf(order);
  const profile = profiles.find((each) => instrumentKey(each) === instrumentKey(order));
  const minutes = [
    ...weightedMinutes({ instrument, profile, endAt }, order.algo as { type: string; profile?: 'flat' }, start),
  ];
  const total = minutes.reduce((sum, { weight }) => sum + weight, 0);
  let done = 0;
  return minutes.map(({ at, weight }) => [at, (done += weight) / total]);
}

function povPlan(order: OrderView, track: Track): Point[] {
  const [start, end] = windowOf(order);
  const before = track.at(start)?.volume ?? 0;
  // A notional order's quantity is known only from what it has filled.
  const size = Number(order.quantity ?? Number(order.filledQuantity) / Number(order.tca.fillRate));
  const samples = size > 0 ? track.samples.slice(track.countThrough(start - 1), track.countThrough(end)) : [];
  return samples.map(({ time, volume }) => [time, Math.min(1, (Number(order.algo.rate) * (volume - before)) / size)]);
}
