import { setTimeout as delay } from 'node:timers/promises';
import type { NatsConnection } from '@nats-io/transport-node';
import { messageOf } from '@tranche/contracts';
import type { Alert } from '@tranche/engine';
import { AlertQueue, managerOf } from '@tranche/jetstream';
import type { Log } from '@tranche/runtime';
import type { Endpoint } from './endpoints';
import { post } from './post';

const FIRST_RETRY_MS = 500;
const LAST_RETRY_MS = 30_000;
const MAX_RETRY_AFTER_MS = 3_600_000;
const STORE_RETRY_MS = 1_000;
/** How long a stopping node waits for a post that is on its way, which would otherwise be sent again. */
const FINISH_MS = 2_000;

/** Feeds endpoints from the stream of alerts. Each has a queue of its own, so one that is dead holds up nothing else. */
export class AlertDelivery {
  private readonly stopping = new AbortController();
  private readonly givingUp = new AbortController();
  private readonly sending = new Set<Promise<void>>();

  constructor(
    private readonly connection: NatsConnection,
    private readonly log: Log,
  ) {}

  /** Resolves once the endpoints' queues are stored: every later alert reaches them. */
  async start(endpoints: readonly Endpoint[]): Promise<void> {
    const manager = await managerOf(this.connection);
    const queues = await Promise.all(endpoints.map(({ name, batchSize }) => AlertQueue.open(manager, name, batchSize)));
    endpoints.forEach((endpoint, index) => void this.feed(endpoint, queues[index]!));
  }

  async stop(): Promise<void> {
    this.stopping.abort();
    const timer = setTimeout(() => this.givingUp.abort(), FINISH_MS);
    await Promise.allSettled(this.sending);
    clearTimeout(timer);
  }

  private async feed(endpoint: Endpoint, queue: AlertQueue): Promise<void> {
    const isOver = (): boolean => this.stopping.signal.aborted || this.connection.isClosed();
    while (!isOver()) {
      let pauseMs = 0;
      const taking = queue.take((alerts) => {
        this.sending.add(taking);
        pauseMs = endpoint.pauseMs;
        return this.send(endpoint, alerts);
      });
      await taking.catch((error: unknown) => {
        if (!isOver()) this.log.warn({ endpoint: endpoint.name, cause: messageOf(error) }, 'could not read alerts');
        pauseMs = STORE_RETRY_MS;
      });
      this.sending.delete(taking);
      await delay(pauseMs, undefined, { ref: false });
    }
  }

  /** No answer makes it drop an alert: a wrong token or channel can be put right, and then the alerts arrive. */
  private async send(endpoint: Endpoint, alerts: readonly Alert[]): Promise<void> {
    const { signal } = this.stopping;
    for (let backoffMs = FIRST_RETRY_MS; ; backoffMs = Math.min(2 * backoffMs, LAST_RETRY_MS)) {
      signal.throwIfAborted();
      const failure = await post(endpoint, alerts, this.givingUp.signal);
      if (!failure) return;
      const retryInMs = Math.max(backoffMs, endpoint.pauseMs, Math.min(failure.retryAfterMs ?? 0, MAX_RETRY_AFTER_MS));
      this.log.warn({ endpoint: endpoint.name, cause: failure.cause, retryInMs }, 'could not deliver alerts');
      await delay(retryInMs, undefined, { signal });
    }
  }
}
