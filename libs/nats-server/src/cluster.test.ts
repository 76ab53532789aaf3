import { once } from 'node:events';
import { mkdtemp, rm } from 'node:fs/promises';
import { connect as dial, createServer, type AddressInfo, type Socket } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pipeline } from 'node:stream';
import { setTimeout } from 'node:timers/promises';
import { connect } from 'nats';
import { expect, onTestFinished, test, vi } from 'vitest';
import { startNatsCluster, type NatsClusterOptions, type Route } from './index';

const log = { debug() {}, info() {}, warn() {} };
const patiently = { timeout: 60_000, interval: 200 };

async function start(options: Partial<NatsClusterOptions> = {}) {
  const store = await mkdtemp(join(tmpdir(), 'tranche-cluster-'));
  onTestFinished(() => rm(store, { recursive: true }));
  const cluster = await startNatsCluster({ store, log, ...options });
  onTestFinished(() => cluster.stop());
  return { ...cluster, store };
}

async function client(servers: string) {
  const connection = await connect({ servers });
  onTestFinished(() => connection.close());
  return connection;
}

test('keeps a replicated stream while its members are killed, stopped and restarted', async () => {
  const { members, urls, store } = await start();
  const first = await client(urls[0]!);
  const { streams } = await first.jetstreamManager({ checkAPI: false });
  await vi.waitFor(() => streams.add({ name: 'KEPT', subjects: ['kept'], num_replicas: 3 }), patiently);
  await vi.waitFor(() => first.jetstream().publish('kept', 'stored'), patiently);
  await expect(startNatsCluster({ store, log })).rejects.toThrow('in use by another Tranche');

  await members[0]!.kill();
  await members[1]!.stop();
  expect(members.map(({ pid }) => pid)).toEqual([undefined, undefined, expect.any(Number)]);
  await members[0]!.start();
  await members[1]!.start();

  const restarted = await (await client(urls[0]!)).jetstreamManager({ checkAPI: false, timeout: 1000 });
  const message = await vi.waitFor(() => restarted.streams.getMessage('KEPT', { seq: 1 }), patiently);
  expect(message.string()).toBe('stored');
});

test('lets no route and no client past the proxies of its caller', async () => {
  const sockets = new Set<Socket>();
  let partitioned = false;
  async function routeThrough({ from, to, port }: Route) {
    const proxy = createServer((socket) => {
      if (from !== 2 && to !== 2) sockets.add(socket);
      if (partitioned && sockets.has(socket)) socket.destroy();
      else pipeline(socket, dial(port, '127.0.0.1'), socket, () => {});
    }).listen(0, '127.0.0.1');
    onTestFinished(() => void proxy.close());
    await once(proxy, 'listening');
    return (proxy.address() as AddressInfo).port;
  }
  const { urls, members } = await start({ routeThrough });
  const [cutOff, other] = [await client(urls[0]!), await client(urls[1]!)];
  cutOff.subscribe('ping', { callback: (_, message) => void message.respond('pong') });
  const ping = () =>
    other.request('ping', '', { timeout: 10_000 }).then(
      (reply) => reply.string(),
      ({ code }) => code,
    );
  await expect.poll(ping, patiently).toBe('pong');
  expect(other.info?.connect_urls).toBeUndefined();

  partitioned = true;
  for (const socket of sockets) socket.destroy();
  await expect.poll(ping, patiently).toBe('503');
  // The third member reaches both, and on joining tells each where to dial the other.
  await members[2]!.kill();
  await members[2]!.start();
  const third = await client(urls[2]!);
  await vi.waitFor(() => third.request('ping'), patiently);
  await setTimeout(1500);
  expect(await ping()).toBe('503');

  partitioned = false;
  await expect.poll(ping, patiently).toBe('pong');
});
