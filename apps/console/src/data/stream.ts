import type { Frame, OrderRow } from '@tranche/node/console-protocol';
import { loadSession, session, token } from './api';
import { isoOf } from './figures';
import { Signal } from './signal';

const RETRY_MS = 500;
/** The node sends a frame each second, so this much silence is a lost connection. */
const SILENCE_MS = 4_000;

export type Link = Frame['health'] | 'lost';

/** Newest first. */
export const orders = new Signal<readonly OrderRow[]>([]);
export const link = new Signal<Link>('loading');
export const isPartial = new Signal(false);
/** In whole seconds. */
export const marketTime = new Signal(0);
export const marketDay = (): string => isoOf(marketTime.value).slice(0, 10);

let places = new Map<string, number>();
let hangUp: () => void;

export const rowOf = (id: string): OrderRow | undefined => orders.value[places.get(id) ?? -1];

function newestFirst(a: OrderRow, b: OrderRow): number {
  return a.submittedAt === b.submittedAt ? (a.id < b.id ? -1 : 1) : a.submittedAt < b.submittedAt ? 1 : -1;
}

function apply(changed: readonly OrderRow[], removed: ReadonlySet<string>): void {
  if (changed.length === 0 && removed.size === 0) return;
  let rows = [...orders.value];
  for (const row of changed) rows[places.get(row.id) ?? rows.length] = row;
  if (rows.length > places.size || removed.size > 0) {
    rows = rows.filter(({ id }) => !removed.has(id)).sort(newestFirst);
    places = new Map(rows.map(({ id }, place) => [id, place]));
  }
  orders.set(rows);
}

/** Each connection is sent every order anew, so nothing that happened in between is missed. */
function listen(): Promise<void> {
  const given = token();
  const address = new URL('api/stream', location.href).href.replace(/^http/, 'ws');
  const socket = new WebSocket(address, given ? ['tranche', given] : []);
  const unheard = new Set(places.keys());
  return new Promise((resolve) => {
    const end = (): void => {
      socket.onmessage = null;
      socket.close();
      resolve();
    };
    let watchdog = setTimeout(end, SILENCE_MS);
    socket.onclose = hangUp = end;
    socket.onmessage = ({ data }: MessageEvent<string>) => {
      socket.send('');
      clearTimeout(watchdog);
      watchdog = setTimeout(end, SILENCE_MS);
      const frame = JSON.parse(data) as Frame;
      for (const { id } of frame.rows) unheard.delete(id);
      apply(frame.rows, new Set([...frame.removed, ...(frame.health === 'live' ? unheard : [])]));
      if (frame.health === 'live') unheard.clear();
      link.set(frame.health);
      isPartial.set(frame.isPartial);
      marketTime.set(Math.floor(frame.time / 1e6));
    };
  });
}

export async function stayConnected(): Promise<never> {
  // The first rows need not wait for the session.
  for (let early: Promise<void> | undefined = listen(); ; early = undefined) {
    if (session.value === 'login') await new Promise<void>((resolve) => session.subscribe(resolve));
    if (await loadSession()) await (early ?? listen());
    else hangUp();
    if (session.value === 'login') continue;
    link.set('lost');
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
  }
}
