import {
  fromIso,
  instrumentKey,
  instrumentName,
  instrumentRefSchema,
  MINUTE,
  refusal,
  seconds,
  toIso,
  validate,
  type Instrument,
  type InstrumentRef,
  type Micros,
  type Reply,
} from '@tranche/contracts';
import { bookEvent, type FactorPage, type Operation } from '@tranche/engine';
import { MAX_WINDOW, parseOrderCommand, timedPlan } from '@tranche/orders';
import type { Algorithms, OrderView, SubmitCommand } from '@tranche/orders';
import * as z from 'zod';
import type { RunningNode } from '../node';
import type { Books, Plan, Prices } from './protocol';

const MAX_PLAN_STEPS = 600;
const booksSchema = z.strictObject({ instruments: z.array(instrumentRefSchema).max(100) });

type Planned = InstrumentRef & Pick<OrderView, 'algo' | 'startTime' | 'endTime'>;

/** What the console draws besides the answers of the public operations. */
export function marketReads(
  { node, operations }: RunningNode,
  algorithms: Algorithms,
  marketTime: () => Micros,
): Record<string, Operation> {
  const find = ({ venue, symbol }: InstrumentRef): Instrument | undefined =>
    node.deployment.setup.instruments.find((it) => it.symbol === symbol && it.venue === venue);

  function planOf(order: Planned): Reply<Plan> {
    const instrument = find(order);
    if (!instrument)
      return refusal('unknown_instrument', `${instrumentName(order)} is not a known instrument`, 'symbol');
    const [startAt, endAt] = [fromIso(order.startTime), fromIso(order.endTime)];
    const isSound = endAt > startAt && endAt - startAt <= MAX_WINDOW;
    const steps = isSound ? timedPlan(order, instrument, node.deployment.setup, MAX_PLAN_STEPS) : [];
    return { ok: true, startAt, endAt, steps };
  }

  return {
    async 'console.books'(body): Promise<Reply<Books>> {
      const parsed = validate(booksSchema, body);
      if (!parsed.ok) return parsed;
      const { market } = node;
      if (!market) return refusal('unavailable', 'this node runs no shard, so it has no books');
      const wanted = new Set(parsed.value.instruments.map(instrumentKey));
      const books = node.deployment.setup.instruments.flatMap((instrument) => {
        const book = wanted.has(instrumentKey(instrument)) && market.ticks(instrument).book;
        return book && book.exists ? bookEvent(book.cells(), 0, instrument) : [];
      });
      return { ok: true, books };
    },

    async 'console.plan'(body): Promise<Reply<Plan>> {
      const reply = (await node.gateway['order.get'](body)) as Reply<{ order: OrderView }>;
      return reply.ok ? planOf(reply.order) : reply;
    },

    /** Checks a ticket without submitting it. */
    async 'console.preview'(body): Promise<Reply<Plan>> {
      const parsed = parseOrderCommand('submit', body, algorithms);
      if (!parsed.ok) return parsed;
      const { request } = parsed.command as SubmitCommand;
      const start = request.startTime ? fromIso(request.startTime) : marketTime();
      const endTime = request.endTime ?? toIso(start + seconds(request.durationSeconds!));
      return planOf({ ...request, startTime: toIso(Math.max(start, marketTime())), endTime });
    },

    /** Market data is not stored, so the closes of the minute bars are all that is known of earlier prices. */
    async 'console.prices'(body): Promise<Reply<Prices>> {
      const reply = (await operations['factors.query']!(body)) as Reply<FactorPage>;
      if (!reply.ok) return reply;
      const prices = reply.rows.flatMap(({ time, values: { open, close } }, index) => [
        ...(index === 0 && open ? [[fromIso(time) - MINUTE, open] as const] : []),
        ...(close ? [[fromIso(time), close] as const] : []),
      ]);
      return { ok: true, prices };
    },
  };
}
