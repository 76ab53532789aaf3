import type { Subscription } from '@nats-io/transport-node';
import type { OrderView } from '@tranche/orders';
import { RefusedError } from './errors';

/** A node that dies between storing a change and publishing it loses the event, and no reconnect shows that. */
const REREAD_MS = 5_000;
/** With very many orders, rereading still takes no more than a tenth of the time. */
const REST_FACTOR = 10;

export interface OrderSource {
  subscribe(onChange: (order: OrderView) => void): Subscription;
  /** Gives a function that stops the calls. */
  onReconnect(listener: () => void): () => void;
  /** The orders as they are now. `afterGap` asks also for those that may have come and gone unseen. */
  read(afterGap: boolean): AsyncIterable<OrderView>;
  get(id: string): Promise<OrderView>;
}

/** An event and a read can overtake each other. These figures never go down. */
function isOlder(order: OrderView, than: OrderView): boolean {
  return (
    order.childCount < than.childCount ||
    Number(order.filledQuantity) < Number(than.filledQuantity) ||
    Date.parse(order.lastCommand.time) < Date.parse(than.lastCommand.time) ||
    (order.endedAt === undefined && than.endedAt !== undefined)
  );
}

/** The cost analysis moves with every tick, which is no change to the order. */
const fingerprint = ({ tca, ...order }: OrderView): string => JSON.stringify(order);

/** Merges events with rereads. A slow consumer gets each order's latest state, so nothing queues up behind it. */
export class OrderWatch {
  private readonly live = new Map<string, OrderView>();
  private readonly settled = new Set<string>();
  private readonly undelivered = new Map<string, OrderView>();
  private hasGap = false;
  private hasRead = false;
  private isReading = false;
  private timer: NodeJS.Timeout | undefined;
  private ending: { error?: unknown } | undefined;
  private wake = (): void => undefined;
  private readonly subscription: Subscription;
  private readonly stopListening: () => void;

  constructor(private readonly source: OrderSource) {
    this.subscription = source.subscribe((order) => this.take(order));
    void this.subscription.closed.then((error) => this.stop(error ?? undefined));
    this.stopListening = source.onReconnect(() => {
      this.hasGap = true;
      void this.reread();
    });
    void this.reread();
  }

  stop(error?: unknown): void {
    this.ending ??= { error };
    clearTimeout(this.timer);
    this.stopListening();
    this.subscription.unsubscribe();
    this.wake();
  }

  async *changes(): AsyncGenerator<OrderView, void> {
    try {
      while (!this.ending) {
        if (this.undelivered.size === 0) await new Promise<void>((resolve) => (this.wake = resolve));
        for (const [id, order] of this.undelivered) {
          if (this.ending) break;
          this.undelivered.delete(id);
          yield order;
        }
      }
      if (this.ending.error) throw this.ending.error;
    } finally {
      this.stop();
    }
  }

  private take(order: OrderView): void {
    const known = this.live.get(order.id);
    if (this.settled.has(order.id)) return;
    if (known && (isOlder(order, known) || fingerprint(order) === fingerprint(known))) return;
    if (order.settled) {
      this.live.delete(order.id);
      this.settled.add(order.id);
    } else this.live.set(order.id, order);
    this.undelivered.set(order.id, order);
    this.wake();
  }

  private async reread(): Promise<void> {
    if (this.isReading || this.ending) return;
    clearTimeout(this.timer);
    const afterGap = this.hasGap;
    const startedAt = performance.now();
    let rest = REREAD_MS;
    this.hasGap = false;
    this.isReading = true;
    try {
      await this.read(afterGap);
      this.hasRead = true;
      rest = this.hasGap ? 0 : Math.max(rest, REST_FACTOR * (performance.now() - startedAt));
    } catch (error) {
      // Once it has begun, a watch outlasts any outage.
      if (!this.hasRead || !(error instanceof RefusedError && error.isTemporary)) this.stop(error);
      this.hasGap = true;
    }
    this.isReading = false;
    if (!this.ending) this.timer = setTimeout(() => void this.reread(), rest);
  }

  private async read(afterGap: boolean): Promise<void> {
    const missing = new Set(this.live.keys());
    for await (const order of this.source.read(afterGap)) {
      if (this.ending) return;
      missing.delete(order.id);
      this.take(order);
    }
    for (const id of missing) if (this.live.has(id)) this.take(await this.source.get(id));
  }
}
