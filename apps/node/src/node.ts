import { randomBytes } from 'node:crypto';
import { hostname } from 'node:os';
import { setTimeout as delay } from 'node:timers/promises';
import { nuid } from '@nats-io/transport-node';
import type { ConnectionSettings } from '@tranche/client';
import { InputError, MILLISECOND } from '@tranche/contracts';
import {
  DEFAULT_SHARD_COUNT,
  ensureCluster,
  guarded,
  ROLES,
  seriesOperations,
  TradingNode,
  type ClusterRecord,
  type FactorCode,
  type Role,
} from '@tranche/engine';
import { createStore, JetStreamSeries, managerOf } from '@tranche/jetstream';
import type { Algorithms } from '@tranche/orders';
import type { Log } from '@tranche/runtime';
import type { Endpoint } from './delivery/endpoints';
import { EventPublisher } from './event-publisher';
import type { HttpServer } from './http/open-http';
import { joinCluster, patiently, type ClusterLink } from './join-cluster';
import { openMonitoring } from './monitoring';
import { NatsGateway, type Operations } from './nats-gateway';
import { StorageWatch } from './storage-watch';
import { queued } from './submit-queue';

const READY_POLL_MS = 10;
/** How long a stopping node waits on servers that do not answer. */
const STOP_PATIENCE_MS = 5_000;

/** Calls that were on their way here are told to go to the new owners, instead of timing out. */
const LINGER_MS = 200;

export interface NodeOptions {
  readonly connection: ConnectionSettings;
  readonly algorithms: Algorithms;
  readonly factorCode?: FactorCode;
  readonly log: Log;
  readonly name?: string;
  readonly roles?: readonly Role[];
  /** Both apply when the store is created. Replicas default to three on a NATS cluster, else to one. */
  readonly replicas?: number;
  readonly shards?: number;
  /** Bytes over all replicas, for servers whose account has no limit, or a higher one. */
  readonly storageLimit?: number;
  /** Where to send alerts. */
  readonly endpoints?: readonly Endpoint[];
  readonly metrics?: HttpServer['metrics'];
}

export interface RunningNode extends ClusterLink {
  readonly name: string;
  readonly node: TradingNode;
  readonly operations: Operations;
  readonly storage: StorageWatch;
  /** True while it holds its lease, runs the shards that it was given, and takes requests. */
  readonly isReady: () => boolean;
  /** Hands the shards over, answers what it has taken, and disconnects. */
  stop(): Promise<void>;
}

/** Resolves when the node holds its lease, runs the shards that it was given, and answers requests. */
export async function startNode(options: NodeOptions): Promise<RunningNode> {
  const { log, algorithms, roles = ROLES, name = `${hostname()}-${randomBytes(3).toString('hex')}` } = options;
  const link = await joinCluster({ name, ...options.connection }, log);
  const { connection, ports } = link;
  const events = new EventPublisher(connection);
  const storage = await patiently('reach JetStream', () => StorageWatch.start(connection, log, options.storageLimit));
  const series = new JetStreamSeries(connection, await managerOf(connection));
  await patiently('open the store', () => createStore(connection, options.replicas));
  const monitoring = await openMonitoring(link, { events, storage, endpoints: options.endpoints ?? [] });
  const node = await patiently('open the store', async () =>
    TradingNode.start(ports, await prepareCluster(link, options), {
      name,
      roles,
      algorithms,
      factorCode: options.factorCode,
      series,
      outlets: monitoring.outlets,
      loadConnector: async () => (await import('@tranche/venues')).openFixConnection,
      wallClock: () => Date.now() * MILLISECOND,
      newRequestId: () => nuid.next(),
      refuseSubmit: () => storage.refusal,
      onStored: (stored) => events.publishSteps(stored),
    }),
  );
  const unmeasured = {
    ...node.gateway,
    'order.submit': queued(node.gateway['order.submit']),
    ...guarded({
      ...monitoring.operations,
      ...seriesOperations(series, () => node.deployment.setup),
      status: () => node.status(),
    }),
  };
  const operations = options.metrics?.measure(unmeasured) ?? unmeasured;
  const gateway = new NatsGateway(connection, operations, (name, reply) => options.metrics?.count(name, reply));
  while (!node.isReady) await delay(READY_POLL_MS);

  let stopping = false;
  async function stop(): Promise<void> {
    stopping = true;
    const orGiveUp = (work: Promise<unknown>): Promise<unknown> =>
      Promise.race([work.catch(() => undefined), delay(STOP_PATIENCE_MS, undefined, { ref: false })]);
    await orGiveUp(gateway.stopTaking().then(() => gateway.answered()));
    await Promise.all([node.leave(), orGiveUp(monitoring.stop())]);
    await delay(LINGER_MS);
    await orGiveUp(connection.flush());
    await connection.close();
  }
  return { ...link, name, node, operations, storage, isReady: () => !stopping && node.isReady, stop };
}

async function prepareCluster({ ports }: ClusterLink, options: NodeOptions): Promise<ClusterRecord> {
  const cluster = await ensureCluster(ports.control, options.shards ?? DEFAULT_SHARD_COUNT);
  if (cluster.shardCount === (options.shards ?? cluster.shardCount)) return cluster;
  throw new InputError(`this cluster was created with ${cluster.shardCount} shards, and that cannot change`);
}
