import type { ListFilter } from '@tranche/client';
import type { OrderView } from '@tranche/orders';
import { note } from '@tranche/reports/stdout';
import { historyTable, orderDetails, orderLine, orderTable } from '../remote/order-text';
import { print, signature, withClient, type ChangeFlags, type RemoteFlags } from '../remote/session';

const TABLE_ROWS = 1_000;

export type TerminateFlags = ChangeFlags & { readonly flatten: boolean };
export type AmendFlags = ChangeFlags & Partial<Record<'quantity' | 'notional' | 'limitPrice' | 'endTime', string>>;
export type ListFlags = RemoteFlags & ListFilter & { readonly limit?: number };
export type HistoryFlags = RemoteFlags & { readonly last?: number };

export function pause(id: string, flags: ChangeFlags): Promise<void> {
  return withClient(flags, async (client) => print(flags, await client.pause(id, signature(flags)), orderLine));
}

export function resume(id: string, flags: ChangeFlags): Promise<void> {
  return withClient(flags, async (client) => print(flags, await client.resume(id, signature(flags)), orderLine));
}

export function terminate(id: string, flags: TerminateFlags): Promise<void> {
  const options = { ...signature(flags), flatten: flags.flatten ? undefined : false };
  return withClient(flags, async (client) => print(flags, await client.terminate(id, options), orderLine));
}

export function amend(id: string, flags: AmendFlags): Promise<void> {
  const { quantity, notional, limitPrice, endTime } = flags;
  const changes = { ...signature(flags), quantity, notional, limitPrice, endTime };
  return withClient(flags, async (client) => print(flags, await client.amend(id, changes), orderDetails));
}

export function show(id: string, flags: RemoteFlags): Promise<void> {
  return withClient(flags, async (client) => print(flags, await client.get(id), orderDetails));
}

export function list(flags: ListFlags): Promise<void> {
  const { servers, timeout, json, limit = json ? Infinity : TABLE_ROWS, ...filter } = flags;
  return withClient(flags, async (client) => {
    const orders: OrderView[] = [];
    for await (const order of client.list(filter)) if (orders.push(order) > limit) break;
    if (orders.length === 0 && !json) return note('no orders');
    print(flags, orders.slice(0, limit), orderTable);
    if (orders.length > limit) note(`there are more: add --after ${orders[limit - 1]!.id}, or a higher --limit`);
  });
}

export function history(id: string, flags: HistoryFlags): Promise<void> {
  return withClient(flags, async (client) => {
    const { steps, archived } = await client.history(id, flags);
    print(flags, steps, historyTable);
    if (archived) note('earlier steps have left the journal for the archive');
  });
}
