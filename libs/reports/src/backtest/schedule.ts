import { fromIso, type Setup } from '@tranche/contracts';
import { thinned, timedPlan, type OrderView } from '@tranche/orders';
import type { Series } from '../page/model';
import type { Track } from './market-samples';
import { changesOf, type Point } from './points';

/** The share of the order that its algorithm means to have done by each time. Not every algorithm has such a plan. */
export function plannedShares(order: OrderView, track: Track, setup: Setup, mostSteps: number): Point[] {
  if (order.algo.type === 'pov') return thinned(povPlan(order, track), mostSteps);
  return timedPlan(order, track.instrument, setup, mostSteps);
}

export function scheduleSeries(order: OrderView, track: Track, setup: Setup, mostSteps: number): Series[] {
  const steps = plannedShares(order, track, setup, mostSteps);
  if (steps.length === 0) return [];
  const name = order.algo.type === 'pov' ? 'Allowed by volume' : 'Schedule';
  return [{ name, draw: 'dashes', tone: 'orange', points: changesOf(steps) }];
}

function povPlan(order: OrderView, track: Track): Point[] {
  const [start, end] = [fromIso(order.startTime), fromIso(order.endTime)];
  const before = track.at(start)?.volume ?? 0;
  // A notional order's quantity is known only from what it has filled.
  const size = Number(order.quantity ?? Number(order.filledQuantity) / Number(order.tca.fillRate));
  const samples = size > 0 ? track.samples.slice(track.countThrough(start - 1), track.countThrough(end)) : [];
  return samples.map(({ time, volume }) => [time, Math.min(1, (Number(order.algo.rate) * (volume - before)) / size)]);
}
