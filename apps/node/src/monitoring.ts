import { LIMITS_BUCKET, MILLISECOND } from '@tranche/contracts';
import { monitoringOperations, monitoringOutlets } from '@tranche/engine';
import { JetStreamAlerts, managerOf, openBucket } from '@tranche/jetstream';
import type { Outlet } from '@tranche/runtime';
import { AlertDelivery } from './delivery/alert-delivery';
import type { Endpoint } from './delivery/endpoints';
import type { EventPublisher } from './event-publisher';
import { patiently, type ClusterLink } from './join-cluster';
import type { Operations } from './nats-gateway';
import type { StorageWatch } from './storage-watch';

export interface NodeMonitoring {
  readonly outlets: readonly Outlet[];
  readonly operations: Operations;
  stop(): Promise<void>;
}

/** What every node does for monitoring, whatever its roles. Open it before the shards, so that endpoints miss no alert. */
export async function openMonitoring(
  { connection, ports }: ClusterLink,
  { events, storage, endpoints }: { events: EventPublisher; storage: StorageWatch; endpoints: readonly Endpoint[] },
): Promise<NodeMonitoring> {
  const manager = await managerOf(connection);
  const alerts = new JetStreamAlerts(manager, (news) => events.publishAlert(news));
  const delivery = new AlertDelivery(connection, ports.log);
  await patiently('open the queues of alerts', () => delivery.start(endpoints));
  return {
    outlets: monitoringOutlets(ports, alerts, await openBucket(connection, LIMITS_BUCKET)),
    operations: monitoringOperations(ports, {
      alerts,
      wallClock: () => Date.now() * MILLISECOND,
      refuseInput: () => storage.refusal,
    }),
    stop: () => delivery.stop(),
  };
}
