import { setTimeout as delay } from 'node:timers/promises';
import type { Reply } from '@tranche/contracts';
import type { ListQueryInput, OrderPage } from '@tranche/engine';
import type { OrderView } from '@tranche/orders';
import type { Frame, OrderRow } from './protocol';

/** A small first page is on screen sooner. */
const FIRST_PAGE = 100;
const PAGE = 500;
export const MAX_FINISHED = 20_000;
/** A node that dies between storing a change and publishing it loses the event, so live orders are read again. */
const REREAD_MS = 5_000;
/** With very many orders, that still takes no more than a fiftieth of the time. */
const REST_FACTOR = 50;
const RETRY_MS = 500;

export interface OrderFeed {
  list(query: ListQueryInput): Promise<Reply<OrderPage>>;
  get(id: string): Promise<Reply<{ order: OrderView }>>;
  /** `read` parses the event. `onGap` says that events may be missing. Gives a function that ends both. */
  subscribe(onOrder: (id: string, read: () => OrderView) => void, onGap: () => void): () => void;
}

function rowOf(order: OrderView): OrderRow {
  const { id, state, settled, venue, symbol, side, quantity, notional, limitPrice, portfolio, batchId } = order;
  const { submittedAt, startTime, endTime, filledQuantity, workingQuantity, averagePrice, childCount } = order;
  const { fillRate, arrivalSlippageBps, vwapSlippageBps } = order.tca;
  return {
    ...{ id, state, settled, venue, symbol, side, quantity, notional, limitPrice, portfolio, batchId },
    ...{ submittedAt, startTime, endTime, filledQuantity, workingQuantity, averagePrice, childCount },
    ...{ fillRate, arrivalSlippageBps, vwapSlippageBps, lastCommand: order.lastCommand },
    algo: order.algo.type,
    note: order.reason ?? (order.waitingFor && `Waiting for ${order.waitingFor}`),
  };
}

/** Every order's latest row as JSON, kept from events and reads for as long as a browser watches. */
export class OrderBoard {
  readonly rows = new Map<string, string>();
  health: Frame['health'] = 'loading';
  isPartial = false;
  /** Oldest first. */
  private readonly finished = new Set<string>();
  /** Only each order's last event is ever parsed. */
  private readonly unread = new Map<string, () => OrderView>();
  /** Orders with an event since the present read began: that read may be older than the event. */
  private readonly overtaken = new Set<string>();
  private needsAll = true;
  private isClosed = false;
  private rest = new AbortController();
  private readonly unsubscribe: () => void;

  constructor(
    private readonly feed: OrderFeed,
    private readonly onChange: (id: string) => void,
  ) {
    this.unsubscribe = feed.subscribe(
      (id, read) => {
        this.unread.set(id, read);
        this.overtaken.add(id);
      },
      () => {
        [this.needsAll, this.health] = [true, 'stale'];
        this.rest.abort();
      },
    );
    void this.keepReading();
  }

  takeEvents(): void {
    for (const read of this.unread.values()) {
      try {
        this.take(read());
      } catch {
        // On a server without permissions anyone can publish on the subject. The next read has the order as it is.
      }
    }
    this.unread.clear();
  }

  close(): void {
    this.isClosed = true;
    this.unsubscribe();
    this.rest.abort();
  }

  private take(order: OrderView): void {
    const { id } = order;
    if (this.isClosed || this.finished.has(id)) return;
    const row = JSON.stringify(rowOf(order));
    if (row === this.rows.get(id)) return;
    this.rows.set(id, row);
    this.onChange(id);
    if (!order.settled || this.finished.add(id).size <= MAX_FINISHED) return;
    const oldest = this.finished.values().next().value!;
    this.finished.delete(oldest);
    this.rows.delete(oldest);
    this.isPartial = true;
    this.onChange(oldest);
  }

  private async keepReading(): Promise<void> {
    while (!this.isClosed) {
      const [startedAt, readsAll] = [performance.now(), this.needsAll];
      this.needsAll = false;
      this.rest = new AbortController();
      const hasLive = await this.readLive();
      const earned = REST_FACTOR * (performance.now() - startedAt);
      const isRead = hasLive && (!readsAll || (await this.readPages(false, new Set())));
      this.needsAll ||= !isRead;
      this.health = this.needsAll ? 'stale' : 'live';
      const restMs = isRead ? Math.max(REREAD_MS, earned) : RETRY_MS;
      await delay(restMs, undefined, { signal: this.rest.signal }).catch(() => undefined);
    }
  }

  private async readLive(): Promise<boolean> {
    const unlisted = new Set([...this.rows.keys()].filter((id) => !this.finished.has(id)));
    if (!(await this.readPages(true, unlisted))) return false;
    for (const id of unlisted) {
      if (this.isClosed || this.finished.has(id)) continue;
      this.overtaken.clear();
      const reply = await this.feed.get(id);
      if (!reply.ok) return false;
      this.takeRead(reply.order);
    }
    return true;
  }

  private async readPages(live: boolean, unlisted: Set<string>): Promise<boolean> {
    for (let after: string | undefined = ''; after !== undefined && !this.isClosed;) {
      if (!live && this.isPartial) break;
      this.overtaken.clear();
      const page = await this.feed.list({ live, after, limit: after === '' ? FIRST_PAGE : PAGE });
      if (!page.ok) return false;
      for (const order of page.orders) {
        unlisted.delete(order.id);
        this.takeRead(order);
      }
      after = page.next;
    }
    return true;
  }

  private takeRead(order: OrderView): void {
    if (!order.settled && this.overtaken.has(order.id)) return;
    this.unread.delete(order.id);
    this.take(order);
  }
}
