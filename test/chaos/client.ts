import { setTimeout as delay } from 'node:timers/promises';
import { connect, type NatsConnection } from 'nats';
import type { Answer } from '../audit/evidence';
import type { Line } from '../simulation/trader';

const TIMEOUT_MS = 5_000;
const LONGEST_NAP_MS = 4_000;

/** A user's program: the plain `nats` package and the documented subjects. It takes the servers in turn. */
export class Client implements Line {
  /** When a book was last published, on the clock of `now`. */
  lastBookAt = 0;
  /** Cuts long sleeps short. */
  isHurrying = false;
  private time = 0;
  private turn = 0;

  static async connect(urls: readonly string[]): Promise<Client> {
    const options = {
      maxReconnectAttempts: -1,
      reconnectTimeWait: 250,
      ignoreClusterUpdates: true,
      noAsyncTraces: true,
    };
    return new Client(await Promise.all(urls.map((servers) => connect({ servers, ...options }))));
  }

  private constructor(readonly connections: readonly NatsConnection[]) {
    for (const connection of connections) {
      connection.subscribe('tranche.events.book.>', {
        callback: (_error, message) => {
          const time = Date.parse(message.json<{ time: string }>().time) * 1_000;
          if (time > this.time) [this.time, this.lastBookAt] = [time, this.now()];
        },
      });
    }
  }

  call(operation: string, body: object): Promise<Answer | undefined> {
    return this.request<Answer>(`tranche.${operation}`, body);
  }

  request<Reply>(subject: string, body: object, timeout = TIMEOUT_MS): Promise<Reply | undefined> {
    const connection = this.connections[this.turn++ % this.connections.length]!;
    return connection.request(subject, JSON.stringify(body), { timeout }).then(
      (message) => message.json<Reply>(),
      () => undefined,
    );
  }

  async sleep(delayMs: number): Promise<void> {
    for (let leftMs = delayMs; leftMs > 0; leftMs = this.isHurrying ? 0 : leftMs - LONGEST_NAP_MS)
      await delay(Math.min(leftMs, LONGEST_NAP_MS));
  }

  now(): number {
    return performance.now();
  }

  marketTime(): number {
    return this.time;
  }
}
