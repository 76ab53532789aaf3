import { openDesk, type Desk, type DeskOptions, type OrderInput } from '@tranche/testing';

export const START = '2026-03-02T15:00:00Z';
export const ABC = { venue: 'sim', symbol: 'ABC', tickSize: '0.01', lotSize: '1' };

export function quote(desk: Desk, bid: number | string, ask: number | string, size = 1_000_000, symbol?: string) {
  return desk.book({ symbol, bids: [[bid, size]], asks: [[ask, size]] });
}

/** A desk with a deep book at 10.00 / 10.02 that does not go stale. */
export async function liquidDesk(options: DeskOptions = {}) {
  const desk = await openDesk({ start: START, ...options, risk: { maxBookAgeSeconds: 1e6, ...options.risk } });
  await quote(desk, 10, 10.02);
  return desk;
}

export function buy(fields: object): OrderInput {
  const size = 'notional' in fields ? {} : { quantity: 100 };
  return { id: 'A', side: 'buy', durationSeconds: 60, algo: { type: 'direct' }, ...size, ...fields };
}

export const secondsInto = (time: string, start = START) => (Date.parse(time) - Date.parse(start)) / 1000;
export const at = (second: number) => new Date(Date.parse(START) + second * 1000).toISOString();

/** Each child as "second: quantity @ price". */
export function sent(desk: Desk, start = START) {
  return desk.children().map((child) => `${secondsInto(child.sentAt, start)}: ${child.quantity} @ ${child.price}`);
}

export const sizes = (desk: Desk) => desk.children().map((child) => Number(child.quantity));
