import type { TrancheEvent, WatchFilter } from '@tranche/client';
import { InputError } from '@tranche/contracts/wire';
import { note } from '@tranche/reports/stdout';
import { terminalText } from '@tranche/reports/text';
import { eventLine, orderLine } from '../remote/order-text';
import { withClient, type RemoteFlags } from '../remote/session';

export type WatchFlags = RemoteFlags & WatchFilter & { readonly events?: 'child' | 'fill' | 'alert' | 'book' };

const FILTERS = { child: undefined, fill: undefined, alert: ['portfolio'], book: ['venue', 'symbol'] };

export function watch(id: string | undefined, flags: WatchFlags): Promise<void> {
  const { servers, timeout, json, events: type, ...filter } = flags;
  const wanted = Object.entries(filter);
  const printLine = (value: object, line: string): void =>
    console.log(json ? terminalText(JSON.stringify(value)) : line);

  function isWanted(event: TrancheEvent): boolean {
    const fields: Record<string, unknown> = { ...(event.type === 'child' ? event.child : event) };
    const isOwn = id === undefined || id === (fields['parentId'] ?? fields['orderId']);
    return isOwn && wanted.every(([name, value]) => fields[name] === value);
  }

  return withClient(flags, async (client) => {
    if (id !== undefined && wanted.length > 0) throw new InputError('give an id or filters, not both');
    if (type === undefined) {
      const orders = id === undefined ? client.watchOrders(filter) : client.watchOrder(id);
      for await (const order of orders) printLine(order, orderLine(order));
      return;
    }
    const usable = FILTERS[type];
    if (usable && (wanted.some(([name]) => !usable.includes(name)) || (type === 'book' && id !== undefined)))
      throw new InputError(`${type} events can be filtered by ${usable.map((name) => `--${name}`).join(' and ')}`);
    const stop = new AbortController();
    const events = client.events(type, [], stop);
    await (id === undefined ? client.status() : client.get(id));
    note(`watching ${type} events`);
    const printAll = async (): Promise<void> => {
      for await (const event of events) if (isWanted(event)) printLine(event, eventLine(event));
    };
    await Promise.all([printAll(), id !== undefined && client.waitUntilFinished(id).finally(() => stop.abort())]);
  });
}
