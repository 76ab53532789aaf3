import { setTimeout as delay } from 'node:timers/promises';
import type { NatsConnection } from '@nats-io/transport-node';
import { connectToNats, type ConnectionSettings } from '@tranche/client';
import { InputError, messageOf } from '@tranche/contracts';
import { jetStreamPorts, NODE_INBOX_PREFIX } from '@tranche/jetstream';
import { assertSafeVersion } from '@tranche/nats-server';
import { UnknownFormat, type Log, type Ports } from '@tranche/runtime';

/** Covers servers that are starting, and an election among them. */
const PATIENCE_MS = 30_000;
const RETRY_MS = 200;

export interface ClusterLink {
  readonly connection: NatsConnection;
  readonly ports: Ports;
}

/** Connects as a part of the system, to servers that are safe to store orders on. */
export async function joinCluster(settings: ConnectionSettings, log: Log): Promise<ClusterLink> {
  const connection = await connectToNats({ ...settings, inboxPrefix: NODE_INBOX_PREFIX });
  try {
    const { version, jetstream } = connection.info!;
    assertSafeVersion(version, `The NATS server at ${connection.getServer()}`);
    if (!jetstream)
      throw new InputError(`the NATS server at ${connection.getServer()} runs without JetStream: enable it`);
    return { connection, ports: await jetStreamPorts(connection, log) };
  } catch (error) {
    await connection.close();
    throw error;
  }
}

/** Repeats a start-up step while JetStream is not yet able to answer. */
export async function patiently<Result>(what: string, attempt: () => Promise<Result>): Promise<Result> {
  const giveUpAt = performance.now() + PATIENCE_MS;
  for (;;) {
    try {
      return await attempt();
    } catch (error) {
      if (error instanceof InputError) throw error;
      if (error instanceof UnknownFormat) throw new InputError(error.message);
      if (performance.now() > giveUpAt) throw new InputError(`could not ${what}: ${messageOf(error)}`);
      await delay(RETRY_MS);
    }
  }
}
