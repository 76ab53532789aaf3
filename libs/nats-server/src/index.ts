export { startNatsCluster, type ClusterMember, type NatsCluster, type NatsClusterOptions, type Route } from './cluster';
export { findNatsServer } from './find';
export type { Log } from './log';
export { startNatsServer, type NatsServer, type NatsServerOptions } from './server';
export { storageAllowance } from './storage-allowance';
export { PID_FILE } from './store-claim';
export { assertSafeVersion, PINNED_VERSION } from './version';
