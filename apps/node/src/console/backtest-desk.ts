import { createReadStream } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { json } from 'node:stream/consumers';
import {
  fromIso,
  InputError,
  instrumentKey,
  instrumentRefSchema,
  messageOf,
  refusal,
  validate,
} from '@tranche/contracts';
import type { Reply } from '@tranche/contracts';
import { historyQuerySchema, type HistoryStep, type Operation, type OrderHistory } from '@tranche/engine';
import { orderReferenceSchema, type OrderView } from '@tranche/orders';
import type { InspectorData } from '@tranche/reports';
import { readable } from '@tranche/runtime';
import type * as z from 'zod';
import type { Plan, Prices } from './protocol';
import type { Desk } from './routes';
import { indexSteps } from './step-index';

const parsed = <Value>(path: string, range = {}): Promise<Value> =>
  json(createReadStream(path, range)) as Promise<Value>;

function byId(orders: readonly OrderView[]): Map<string, OrderView> {
  if (!Array.isArray(orders) || !orders.every((it?: OrderView) => it?.tca && it.algo))
    throw new Error('it is no list of orders');
  return new Map(orders.map((order: OrderView) => [order.id, order]));
}

/** The folder that `tranche backtest --out` wrote. */
export async function backtestDesk(folder: string): Promise<Desk> {
  async function load<Value>(name: string, read: (path: string) => Promise<Value>): Promise<Value> {
    return read(join(folder, name)).catch((error: unknown) => {
      throw new InputError(
        `cannot read ${name} in ${folder} (${messageOf(error)}); give a folder as "tranche backtest --out" wrote it`,
      );
    });
  }
  const orders = await load('orders.json', (path) => parsed<OrderView[]>(path).then(byId));
  const { markets, plans } = await load('inspector.json', (path) => parsed<InspectorData>(path).then(readable));
  const spans = await load('history.jsonl', indexSteps);
  const plansById = new Map(plans);

  const ofOrder =
    <Query extends { id: string }>(
      schema: z.ZodType<Query>,
      answer: (order: OrderView, query: Query) => Promise<object> | object,
    ): Operation =>
    async (body) => {
      const query = validate(schema, body);
      if (!query.ok) return query;
      const order = orders.get(query.value.id);
      if (!order) return refusal('not_found', `there is no order ${query.value.id}`, 'id');
      return { ok: true, ...(await answer(order, query.value)) };
    };

  const history = ofOrder(historyQuerySchema, async ({ id }, { earlier, since = 0, limit }): Promise<OrderHistory> => {
    const all = spans.get(id) ?? [];
    const latest = Math.min(earlier ?? Infinity, all.length);
    const first = Math.max(since, latest - limit);
    const steps: HistoryStep[] = [];
    for (const [start, end] of all.slice(first, latest))
      steps.push(await parsed(join(folder, 'history.jsonl'), { start, end }));
    return { steps, latest, earlier: first > since ? first : undefined };
  });

  const plan = ofOrder(orderReferenceSchema, ({ id, startTime, endTime }): Plan => {
    const steps = (plansById.get(id) ?? []).map(([time, share]) => [time, share ?? 0] as const);
    return { startAt: fromIso(startTime), endAt: fromIso(endTime), steps };
  });

  async function prices(body: unknown): Promise<Reply<Prices>> {
    const query = validate(instrumentRefSchema.loose(), body);
    if (!query.ok) return query;
    const { quotes = [] } = markets.find((it) => instrumentKey(it.instrument) === instrumentKey(query.value)) ?? {};
    return { ok: true, prices: quotes.flatMap(([time, bid, ask]) => (bid && ask ? [[time, (bid + ask) / 2]] : [])) };
  }

  const get = ofOrder(orderReferenceSchema, (order) => ({ order }));
  const instruments = markets.map(({ instrument }) => instrument);
  return {
    describe: () => ({ source: basename(resolve(folder)), isBacktest: true, instruments }),
    marketTime: () => 0,
    orders: {
      list: async () => ({ ok: true, orders: [...orders.values()] }),
      get: async (id) => ({ ok: true, order: orders.get(id)! }),
      subscribe: () => () => undefined,
    },
    reads: new Map(
      Object.entries({ 'order.get': get, 'order.history': history, 'console.plan': plan, 'console.prices': prices }),
    ),
    commands: new Map(),
  };
}
