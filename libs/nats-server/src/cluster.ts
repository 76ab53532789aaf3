import { once } from 'node:events';
import { createServer, type AddressInfo, type Server } from 'node:net';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import getPort, { portNumbers } from 'get-port';
import { LOOPBACK } from './config';
import type { Log } from './log';
import { startNatsServer, type NatsServer, type NatsServerOptions } from './server';

/** Member `from` dials member `to`, which takes routes on `port`. Members count from 0, and each pair has two routes. */
export interface Route {
  from: number;
  to: number;
  port: number;
}

export interface NatsClusterOptions extends Pick<NatsServerOptions, 'detached'> {
  /** Each member keeps a folder of its name in here. */
  store: string;
  /** At least 2; the default is 3. */
  size?: number;
  /** Client ports by member; by default free ones. */
  ports?: number[];
  extraConfig?: string;
  /** Returns the port of a loopback proxy to `route.port`. The members then reach each other by no other way. */
  routeThrough?(route: Route): number | Promise<number>;
  log: Log;
}

export interface NatsCluster {
  readonly urls: string[];
  readonly members: ClusterMember[];
  stop(): Promise<void>;
}

/** Keeps its name, store and ports across restarts. It tells clients of no other member, so a proxy to it holds them. */
export class ClusterMember {
  readonly name: string;
  readonly port: number;
  readonly url: string;
  private server: NatsServer | undefined;

  constructor(private readonly options: NatsServerOptions & { name: string }) {
    this.name = options.name;
    this.port = options.port;
    this.url = `nats://${LOOPBACK}:${options.port}`;
  }

  /** Undefined while it is down. */
  get pid(): number | undefined {
    return this.server?.pid;
  }

  /** Resolves when it takes connections, which may be before it has caught up. */
  async start(): Promise<void> {
    this.server = await startNatsServer(this.options);
    void this.server.exited.then(() => (this.server = undefined));
  }

  async stop(): Promise<void> {
    await this.server?.stop();
  }

  async kill(): Promise<void> {
    await this.server?.kill();
  }
}

const ELECTION_LIMIT_MILLISECONDS = 90_000;

/** Starts a cluster on loopback, and resolves when every member knows the JetStream leader. */
export async function startNatsCluster(options: NatsClusterOptions): Promise<NatsCluster> {
  const { store, size = 3, ports = [], extraConfig, routeThrough = ({ port }) => port, log } = options;
  const deadEnd = options.routeThrough && (await openDeadEnd());
  const advertise = (deadEnd?.address() as AddressInfo | undefined)?.port;
  const members: ClusterMember[] = [];
  const elections: Promise<void>[] = [];
  const stop = async (): Promise<void> => {
    await Promise.all(members.map((member) => member.stop()));
    deadEnd?.close();
  };
  try {
    const routePorts = await Promise.all(Array.from({ length: size }, lastingPort));
    for (const [from, port] of routePorts.entries()) {
      const name = `nats-${from + 1}`;
      const others = routePorts.map((port, to) => ({ from, to, port })).filter(({ to }) => to !== from);
      const watched = watchForLeader(log);
      const member = new ClusterMember({
        name,
        store: join(store, name),
        port: ports[from] || (await lastingPort()),
        cluster: { name: 'tranche', port, advertise, routes: await Promise.all(others.map(routeThrough)) },
        extraConfig,
        detached: options.detached,
        log: watched.log,
      });
      members.push(member);
      elections.push(watched.elected);
      await member.start();
    }
    const tooLate = setTimeout(ELECTION_LIMIT_MILLISECONDS, false, { ref: false });
    if (!(await Promise.race([Promise.all(elections), tooLate]))) throw new Error('The NATS cluster found no leader.');
  } catch (error) {
    await stop();
    throw error;
  }
  return { urls: members.map(({ url }) => url), members, stop };
}

/** Below the range from which the system serves outgoing connections, so it is still free at a member's restart. */
function lastingPort(): Promise<number> {
  return getPort({ host: LOOPBACK, port: portNumbers(20_000 + Math.floor(Math.random() * 12_000), 32_767) });
}

/** Servers gossip each other's addresses and dial them, past any proxy. So all advertise this one, which hangs up. */
async function openDeadEnd(): Promise<Server> {
  const server = createServer((socket) => socket.destroy()).listen(0, LOOPBACK);
  await once(server, 'listening');
  return server;
}

/** The log is read because it needs no credentials, whatever `extraConfig` demands of clients. */
function watchForLeader(log: Log): { log: Log; elected: Promise<void> } {
  let onLeader = (): void => {};
  const elected = new Promise<void>((resolve) => (onLeader = resolve));
  const debug = (line: string): void => {
    if (/new (JetStream cluster )?metadata leader/.test(line)) onLeader();
    log.debug(line);
  };
  return { elected, log: { debug, info: (line) => log.info(line), warn: (line) => log.warn(line) } };
}
