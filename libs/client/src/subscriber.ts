import type { Msg, NatsConnection, Subscription, SubscriptionOptions } from '@nats-io/transport-node';
import { eventSubject } from '@tranche/contracts/wire';
import type { OrderView } from '@tranche/orders';
import type { EventOf, TrancheEvent, WatchFilter, WatchOptions } from './operations';
import { OrderWatch, type OrderSource } from './order-watch';

/** How many names follow each type in its subject. */
const NAME_COUNTS: Record<TrancheEvent['type'], number> = {
  order: 1,
  child: 1,
  fill: 1,
  alert: 0,
  acknowledgement: 0,
  book: 2,
  factors: 2,
  signal: 2,
};

/** Undefined for someone else's message on the subject, which must not end a watch. */
function eventIn<Event>(message: Msg, type: TrancheEvent['type']): Event | undefined {
  try {
    const event = message.json<Event & TrancheEvent>();
    return event.type === type ? event : undefined;
  } catch {
    return undefined;
  }
}

/** Turns event subjects into iterations. Each subscribes when it is made, so it sees what a later command causes. */
export class Subscriber {
  private readonly reconnectListeners = new Set<() => void>();

  constructor(
    private readonly connection: NatsConnection,
    private readonly get: OrderSource['get'],
  ) {
    void this.followConnection();
  }

  events<Event>(
    type: TrancheEvent['type'],
    names: readonly string[],
    options?: WatchOptions,
  ): AsyncGenerator<Event, void> {
    const subscription = this.subscribe(type, names, options);
    return (async function* () {
      for await (const message of subscription) {
        const event = eventIn<Event>(message, type);
        if (event) yield event;
      }
    })();
  }

  orders(
    names: readonly string[],
    filter: WatchFilter,
    read: OrderSource['read'],
    options?: WatchOptions,
  ): AsyncGenerator<OrderView, void> {
    const wanted = Object.entries(filter).filter(([, value]) => value !== undefined) as [keyof WatchFilter, string][];
    return new OrderWatch({
      read,
      get: this.get,
      subscribe: (onChange) =>
        this.subscribe('order', names, options, (error, message) => {
          try {
            const order = error ? undefined : message.json<EventOf<'order'>>().order;
            if (order && wanted.every(([field, value]) => order[field] === value)) onChange(order);
          } catch {
            // Someone else's message on the subject must not end the connection's reader.
          }
        }),
      onReconnect: (listener) => {
        this.reconnectListeners.add(listener);
        return () => this.reconnectListeners.delete(listener);
      },
    }).changes();
  }

  private subscribe(
    type: TrancheEvent['type'],
    names: readonly string[],
    { signal }: WatchOptions = {},
    callback?: SubscriptionOptions['callback'],
  ): Subscription {
    const subject = eventSubject(type, ...names) + (names.length < NAME_COUNTS[type] ? '.>' : '');
    const subscription = this.connection.subscribe(subject, callback && { callback });
    const stop = (): void => subscription.unsubscribe();
    if (signal?.aborted) stop();
    signal?.addEventListener('abort', stop);
    void subscription.closed.then(() => signal?.removeEventListener('abort', stop));
    return subscription;
  }

  private async followConnection(): Promise<void> {
    for await (const { type } of this.connection.status()) {
      if (type === 'reconnect') for (const listener of this.reconnectListeners) listener();
    }
  }
}
