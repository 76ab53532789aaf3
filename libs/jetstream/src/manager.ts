import { jetstreamManager, type JetStreamManager } from '@nats-io/jetstream';
import type { NatsConnection } from '@nats-io/transport-node';

/** Short, because a write that a dying leader swallowed is only sent again after this. */
export const TIMEOUT_MS = 2_000;
/** A large purge or snapshot takes far longer than a command. */
export const BULK_TIMEOUT_MS = 60_000;

export function managerOf(connection: NatsConnection, timeout = TIMEOUT_MS): Promise<JetStreamManager> {
  return jetstreamManager(connection, { timeout, checkAPI: false });
}
