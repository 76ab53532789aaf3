import type { Reply } from '@tranche/contracts';
import type { OrderHistory } from '@tranche/engine';
import type { OrderView } from '@tranche/orders';
import { useRef } from 'react';
import { call } from '../data/api';
import { link, orders, rowOf } from '../data/stream';
import { useReader, type Read } from '../data/use-read';
import { momentsOf, type Moment } from './moments';

const PAGE = 200;
const STEPS_AT_ONCE = 2_000;
/** A busy order that is watched all day starts again from its latest steps. */
const MOST_STEPS = 30_000;
/** Not every step changes the order's line in the blotter, and its costs move with the market. */
const REREAD_MS = 2_000;

export interface Inspected extends OrderHistory {
  readonly order: OrderView;
  readonly moments: readonly Moment[];
}

/** Pages back until it has `most` steps, or is at `since`. */
async function readBack(
  query: { id: string; since?: number; earlier?: number },
  most: number,
): Promise<Reply<OrderHistory>> {
  let read: OrderHistory | undefined;
  do {
    const page = await call<OrderHistory>('order.history', {
      ...query,
      earlier: read?.earlier ?? query.earlier,
      limit: PAGE,
    });
    if (!page.ok) return page;
    read = { ...page, latest: (read ?? page).latest, steps: [...page.steps, ...(read?.steps ?? [])] };
  } while (read.earlier !== undefined && read.steps.length < most);
  return { ok: true, ...read };
}

async function extend(
  id: string,
  known: OrderHistory | undefined,
  wantsEarlier: boolean,
): Promise<Reply<OrderHistory>> {
  if (!known || known.steps.length > MOST_STEPS) return readBack({ id }, STEPS_AT_ONCE);
  if (wantsEarlier) {
    const older = await readBack({ id, earlier: known.earlier }, STEPS_AT_ONCE);
    return older.ok ? { ...older, latest: known.latest, steps: [...older.steps, ...known.steps] } : older;
  }
  const newer = await readBack({ id, since: known.latest }, Infinity);
  if (!newer.ok || newer.archived) return newer;
  return {
    ...known,
    ok: true,
    latest: newer.latest,
    steps: newer.steps.length > 0 ? [...known.steps, ...newer.steps] : known.steps,
  };
}

/** An order and its steps. The journal's positions say what is new, so no outage leaves a gap. */
export function useOrder(id: string): Read<Inspected> & { readonly loadEarlier: () => void } {
  const held = useRef<{ known?: Inspected; wantsEarlier?: boolean; readNow?: () => void }>({}).current;

  async function read(): Promise<Reply<Inspected>> {
    const { known, wantsEarlier = false } = held;
    held.wantsEarlier = false;
    const [view, history] = await Promise.all([
      call<{ order: OrderView }>('order.get', { id }),
      extend(id, known, wantsEarlier && known?.earlier !== undefined),
    ]);
    if (!view.ok) return view;
    if (!history.ok) return history;
    const moments = history.steps === known?.steps ? known.moments : momentsOf(history.steps);
    return (held.known = { ...history, order: view.order, moments });
  }

  function onChange(listener: () => void): () => void {
    held.readNow = listener;
    let row = rowOf(id);
    const stops = [link.subscribe(listener), orders.subscribe(() => row !== (row = rowOf(id)) && listener())];
    return () => stops.forEach((stop) => stop());
  }

  const everyMs = held.known?.order.settled ? undefined : REREAD_MS;
  function loadEarlier(): void {
    held.wantsEarlier = true;
    held.readNow?.();
  }
  return { ...useReader(id, read, { everyMs, onChange }), loadEarlier };
}
