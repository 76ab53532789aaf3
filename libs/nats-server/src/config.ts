import { PID_FILE } from './store-claim';

export const LOOPBACK = '127.0.0.1';

/** Every port is on loopback. */
export interface ClusterSettings {
  name: string;
  /** Where this server takes routes. */
  port: number;
  /** Where it dials the other servers. */
  routes: number[];
  /** Where the others tell each other to dial this one; by default `port`. */
  advertise?: number;
}

export interface ServerSettings {
  /** 0 takes any free port. */
  port: number;
  /** Must stay the same for as long as a cluster member keeps its store. */
  name?: string;
  cluster?: ClusterSettings;
  /** The most bytes that it stores; by default three quarters of the free disk. */
  storageLimit?: number;
  /** More NATS configuration. Its paths are relative to the store. */
  extraConfig?: string;
}

/** The server runs in its store, so the store's path never meets the config parser. */
export function configText({
  port,
  name = 'tranche',
  cluster,
  storageLimit,
  extraConfig = '',
}: ServerSettings & { storageLimit: number }): string {
  return `server_name: ${JSON.stringify(name)}
host: ${LOOPBACK}
port: ${port || -1}
pid_file: "${PID_FILE}"
logtime: false
jetstream { store_dir: ".", sync_interval: always, max_file_store: ${storageLimit} }
${cluster ? clusterText(cluster) : ''}
${extraConfig}
`;
}

function clusterText({ name, port, routes, advertise = port }: ClusterSettings): string {
  return `cluster {
  name: ${JSON.stringify(name)}
  listen: "${LOOPBACK}:${port}"
  advertise: "${LOOPBACK}:${advertise}"
  # Clients keep to the addresses that they were given.
  no_advertise: true
  routes: ${JSON.stringify(routes.map((route) => `nats://${LOOPBACK}:${route}`))}
}`;
}
