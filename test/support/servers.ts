import { existsSync } from 'node:fs';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { PINNED_VERSION, startNatsCluster, startNatsServer } from '@tranche/nats-server';

export interface Servers {
  urls: string[];
  /** Also deletes their data. */
  stop(): Promise<void>;
}

export const silentLog = { debug() {}, info() {}, warn() {}, error() {} };

/** Fresh JetStream servers. A test that kills or partitions servers uses `@tranche/nats-server` itself. */
export async function startServers(count: 1 | 3 = 1): Promise<Servers> {
  return (await dockerRuns()) ? startContainers(count) : startLocal(count);
}

async function dockerRuns(): Promise<boolean> {
  if (!process.env['DOCKER_HOST'] && !existsSync('/var/run/docker.sock')) return false;
  const { getContainerRuntimeClient } = await import('testcontainers');
  return getContainerRuntimeClient().then(Boolean, () => false);
}

async function startLocal(count: number): Promise<Servers> {
  const options = { store: await mkdtemp(join(tmpdir(), 'tranche-servers-')), log: silentLog };
  const started = await (count === 1 ? startNatsServer({ ...options, port: 0 }) : startNatsCluster(options));
  return {
    urls: 'url' in started ? [started.url] : started.urls,
    stop: () => started.stop().then(() => rm(options.store, { recursive: true })),
  };
}

async function startContainers(count: number): Promise<Servers> {
  const { GenericContainer, Network, Wait } = await import('testcontainers');
  class LoopbackContainer extends GenericContainer {
    protected override async beforeContainerCreated() {
      this.hostConfig.PortBindings = { '4222/tcp': [{ HostIp: '127.0.0.1', HostPort: '0' }] };
    }
  }
  const network = await new Network().start();
  const names = Array.from({ length: count }, (_, index) => `nats-${index + 1}`);
  const routes = JSON.stringify(names.map((name) => `nats://${name}:6222`));
  const content = `jetstream { store_dir: /data, sync_interval: always }
    ${count > 1 ? `cluster { name: tranche, port: 6222, no_advertise: true, routes: ${routes} }` : ''}`;
  const containers = await Promise.all(
    names.map((name) =>
      new LoopbackContainer(`nats:${PINNED_VERSION}-alpine`)
        .withNetwork(network)
        .withNetworkAliases(name)
        .withCopyContentToContainer([{ content, target: '/nats.conf' }])
        .withCommand(['--config', '/nats.conf', '--name', name])
        .withExposedPorts(4222)
        .withWaitStrategy(Wait.forLogMessage(count > 1 ? /new .*metadata leader/ : /Server is ready/))
        .start(),
    ),
  );
  return {
    urls: containers.map((container) => `nats://127.0.0.1:${container.getMappedPort(4222)}`),
    async stop() {
      await Promise.all(containers.map((container) => container.stop()));
      await network.stop();
    },
  };
}
