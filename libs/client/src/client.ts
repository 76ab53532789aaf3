import type { NatsConnection } from '@nats-io/transport-node';
import type { ClusterStatus, HistoryStep, OrderHistory, OrderPage } from '@tranche/engine';
import type { AmendInput, OrderRequestInput, OrderView } from '@tranche/orders';
import type { KillSwitchView, PortfolioView } from '@tranche/risk';
import { connectToNats, type ConnectionSettings } from './connection';
import { MonitoringClient } from './monitoring';
import type {
  CommandOptions,
  EventOf,
  KillOptions,
  LimitsInput,
  ListFilter,
  Submitted,
  TrancheEvent,
  WatchFilter,
  WatchOptions,
} from './operations';
import { request } from './request';
import { Subscriber } from './subscriber';

/** Outlasts the election of a new JetStream leader. */
const DEFAULT_TIMEOUT_SECONDS = 15;

export interface ClientOptions extends ConnectionSettings {
  /** How long one call may take, with all its retries. */
  readonly timeoutSeconds?: number;
}

export async function connect({ timeoutSeconds, ...settings }: ClientOptions = {}): Promise<Client> {
  return new Client(await connectToNats(settings), timeoutSeconds);
}

/** A call that resolves is stored. One that does not throws `RefusedError` or `OutcomeUnknownError`. */
export class Client {
  readonly monitoring = new MonitoringClient((operation, body) => this.call(operation, body));
  private readonly subscriber: Subscriber;

  constructor(
    private readonly connection: NatsConnection,
    private readonly timeoutSeconds = DEFAULT_TIMEOUT_SECONDS,
  ) {
    this.subscriber = new Subscriber(connection, (id) => this.get(id));
  }

  /** Any operation, by the name that follows `tranche.` in its subject. Gives the whole reply. */
  call<Body extends object = Record<string, unknown>>(operation: string, body: unknown = {}): Promise<Body> {
    return request(this.connection, operation, body, 1_000 * this.timeoutSeconds);
  }

  submit(order: OrderRequestInput): Promise<Submitted> {
    return this.call('order.submit', order);
  }

  pause(id: string, options?: CommandOptions): Promise<OrderView> {
    return this.callOrder('pause', id, options);
  }

  resume(id: string, options?: CommandOptions): Promise<OrderView> {
    return this.callOrder('resume', id, options);
  }

  /** `flatten: false` lets an arbitrage keep what it holds. */
  terminate(id: string, options?: CommandOptions & { readonly flatten?: boolean }): Promise<OrderView> {
    return this.callOrder('terminate', id, options);
  }

  amend(id: string, changes: Omit<AmendInput, 'id'>): Promise<OrderView> {
    return this.callOrder('amend', id, changes);
  }

  get(id: string): Promise<OrderView> {
    return this.callOrder('get', id);
  }

  /** Sorted by id. Pages are fetched as the loop needs them. */
  async *list({ pageSize, after, ...filter }: ListFilter = {}): AsyncGenerator<OrderView, void> {
    do {
      const page = await this.call<OrderPage>('order.list', { ...filter, after, limit: pageSize });
      yield* page.orders;
      after = page.next;
    } while (after !== undefined);
  }

  /** Oldest first: all steps, or the `last` so many. `archived` tells that earlier ones have left the journal. */
  async history(id: string, { last = Infinity } = {}): Promise<Omit<OrderHistory, 'earlier'>> {
    const newestFirst: HistoryStep[] = [];
    let page: OrderHistory | undefined;
    do {
      page = await this.call<OrderHistory>('order.history', { id, earlier: page?.earlier });
      newestFirst.push(...page.steps.toReversed());
    } while (page.earlier !== undefined && newestFirst.length < last);
    return { steps: newestFirst.slice(0, last).reverse(), archived: page.archived };
  }

  /** The order as it is now, then each change, until it is settled. It catches up after any outage. */
  async *watchOrder(id: string, options?: WatchOptions): AsyncGenerator<OrderView, void> {
    const current = (): Promise<OrderView> => this.get(id);
    async function* read(): AsyncGenerator<OrderView> {
      yield await current();
    }
    for await (const order of this.subscriber.orders([id], {}, read, options)) {
      yield order;
      if (order.settled) return;
    }
  }

  /** Resolves when the order has ended and the venue has closed every child, so that its figures are final. */
  async waitUntilFinished(id: string, options?: WatchOptions): Promise<OrderView> {
    for await (const order of this.watchOrder(id, options)) if (order.settled) return order;
    options?.signal?.throwIfAborted();
    throw new Error(`the client was closed before order ${id} finished`);
  }

  /** Every live order, then each change. After an outage it gives all that changed, began or ended meanwhile. */
  watchOrders(filter: WatchFilter = {}, options?: WatchOptions): AsyncGenerator<OrderView, void> {
    let since: number | undefined;
    const list = (live: boolean): AsyncIterable<OrderView> => this.list({ ...filter, live });
    const status = (): Promise<ClusterStatus> => this.status();
    async function* read(afterGap: boolean): AsyncGenerator<OrderView> {
      // The cluster's clock is not ours: under replay it is the market's.
      since ??= Math.max(0, ...(await status()).shards.map(({ time }) => (time ? Date.parse(time) : 0)));
      for await (const order of list(!afterGap)) {
        if (order.endedAt === undefined || Date.parse(order.endedAt) >= since) yield order;
      }
    }
    return this.subscriber.orders([], filter, read, options);
  }

  /**
   * Events from now on, such as `events('fill', [orderId])` or `events('book', [venue, symbol])`; without names, all
   * of that type. Those published while the connection is down are missed: `history` has an order's children and fills.
   */
  events<Type extends TrancheEvent['type']>(
    type: Type,
    names: readonly string[] = [],
    options?: WatchOptions,
  ): AsyncGenerator<EventOf<Type>, void> {
    return this.subscriber.events(type, names, options);
  }

  async portfolio(portfolio = 'default'): Promise<PortfolioView> {
    return (await this.call<{ portfolio: PortfolioView }>('risk.show', { portfolio })).portfolio;
  }

  async setLimits(portfolio: string, limits: LimitsInput, options?: CommandOptions): Promise<PortfolioView> {
    return (await this.call<{ portfolio: PortfolioView }>('risk.limits', { ...options, portfolio, limits })).portfolio;
  }

  /** What is killed, and the names of all portfolios. */
  killSwitch(): Promise<KillSwitchView> {
    return this.callKillSwitch('show');
  }

  /** Terminates live orders and refuses new ones until `lift`. */
  kill(options?: KillOptions): Promise<KillSwitchView> {
    return this.callKillSwitch('kill', options);
  }

  lift(options?: KillOptions): Promise<KillSwitchView> {
    return this.callKillSwitch('lift', options);
  }

  status(): Promise<ClusterStatus> {
    return this.call('status');
  }

  /** Ends every watch. A command that is still on its way gets an `OutcomeUnknownError`. */
  close(): Promise<void> {
    return this.connection.close();
  }

  private async callOrder(name: string, id: string, fields?: object): Promise<OrderView> {
    return (await this.call<Submitted>(`order.${name}`, { ...fields, id })).order;
  }

  private async callKillSwitch(name: string, fields?: object): Promise<KillSwitchView> {
    return (await this.call<{ killSwitch: KillSwitchView }>(`risk.${name}`, fields)).killSwitch;
  }
}
