import { orderAddress, refusal, toIso, type Reply } from '@tranche/contracts';
import type { OrderState } from '@tranche/orders';
import { readHistory, type Journal, type Position, type StepRecord } from '@tranche/runtime';
import { publicEvent, type PublicEvent } from '../public-events';
import type { CallShard } from '../shard-calls';
import type { Topology } from '../topology';
import { refusalOf } from './outcomes';
import type { HistoryQuery } from './queries';

/** One step of an order: what came in, and the chart's state and context after it. */
export interface HistoryStep {
  readonly time: string;
  readonly input: { readonly type: string; readonly [field: string]: unknown };
  /** Absent where the step changed neither. */
  readonly state?: OrderState;
  readonly events?: readonly PublicEvent[];
}

export interface OrderHistory {
  /** Oldest first. */
  readonly steps: readonly HistoryStep[];
  /** Present while there are earlier steps: pass it as `earlier`. */
  readonly earlier?: number;
  /** Where this page ends: pass it as `since` to follow the order. */
  readonly latest?: number;
  /** True when the earlier steps have left the journal for the archive. */
  readonly archived?: boolean;
}

export function historyStep({ time, input, state, events }: StepRecord): HistoryStep {
  return {
    time: toIso(time),
    input: input as HistoryStep['input'],
    state: state as OrderState | undefined,
    events: events?.map(publicEvent),
  };
}

export async function orderHistory(
  { topology, callShard, journal }: { topology: Topology; callShard: CallShard; journal: Journal },
  { id, earlier, since, limit }: HistoryQuery,
): Promise<Reply<OrderHistory>> {
  const actor = orderAddress(id);
  const shard = topology.shardOf(actor);
  const located = await callShard<Position>(shard, { type: 'locate', actor });
  if (located.kind !== 'answered') return refusalOf(located);
  if (located.body === 0) return refusal('not_found', `there is no order ${id}`, 'id');
  const position = Math.min(earlier ?? Infinity, located.body);
  const page = await readHistory(journal, { shard, actor, position, since }, limit);
  return { ok: true, ...page, latest: position, steps: page.steps.map(historyStep) };
}
