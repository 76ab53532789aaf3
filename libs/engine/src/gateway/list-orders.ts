import type { Reply } from '@tranche/contracts';
import type { OrderState, OrderView } from '@tranche/orders';
import { readable, type Entry, type KeyValue } from '@tranche/runtime';
import type { CallShard } from '../shard-calls';
import type { Topology } from '../topology';
import { refusalOf } from './outcomes';
import { isEndState, matchesQuery, type ListQuery } from './queries';

const READS_AT_ONCE = 128;
/** A filter that matches little gives short pages instead of a slow answer. */
const MAX_READS_PER_PAGE = 4_096;

export interface OrderPage {
  readonly orders: readonly OrderView[];
  /** Present while there may be more: pass it as `after`. */
  readonly next?: string;
}

export interface ListSources {
  readonly topology: Topology;
  readonly callShard: CallShard;
  readonly entries: KeyValue;
  readonly viewOf: (state: OrderState) => OrderView | undefined;
}

const byId = (a: OrderView, b: OrderView): number => (a.id < b.id ? -1 : 1);

/** Orders in memory come from their shards, and finished ones from their entries, read second so that none slips between. */
export async function listOrders(sources: ListSources, query: ListQuery): Promise<Reply<OrderPage>> {
  const shards = sources.topology.shards.filter(({ role }) => role === 'orders');
  const found = new Map<string, OrderView>();
  for (const outcome of await Promise.all(
    shards.map(({ id }) => sources.callShard<OrderView[]>(id, { type: 'list', query })),
  )) {
    if (outcome.kind !== 'answered') return refusalOf(outcome);
    for (const view of outcome.body) found.set(view.id, view);
  }
  const wantsFinished = !query.live && (query.state === undefined || isEndState(query.state));
  const readThrough = wantsFinished ? await addFinished(sources, query, found) : undefined;
  const orders = [...found.values()]
    .filter(({ id }) => readThrough === undefined || id <= readThrough)
    .sort(byId)
    .slice(0, query.limit);
  return { ok: true, orders, next: orders.length === query.limit ? orders.at(-1)!.id : readThrough };
}

/** Gives the last id that it read, if it stopped before the end. */
async function addFinished(
  { entries, viewOf }: ListSources,
  query: ListQuery,
  found: Map<string, OrderView>,
): Promise<string | undefined> {
  const ids = await entries.keys(query.after, MAX_READS_PER_PAGE + 1);
  let matches = 0;
  for (let start = 0; start < ids.length; start += READS_AT_ONCE) {
    if (matches >= query.limit || start >= MAX_READS_PER_PAGE) return ids[start - 1];
    const batch = ids.slice(start, start + READS_AT_ONCE);
    const unread = batch.filter((id) => !found.has(id));
    for (const stored of await entries.getAll<Entry<OrderState>>(unread)) {
      const state = stored && readable(stored.value).state;
      const view = state && viewOf(state);
      if (view && isEndState(view.state) && matchesQuery(view, query)) found.set(view.id, view);
    }
    matches += batch.filter((id) => found.has(id)).length;
  }
  return undefined;
}
