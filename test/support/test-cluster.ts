import { connect, connectToNats, type Client } from '@tranche/client';
import { managerOf } from '@tranche/jetstream';
import { expect, onTestFinished, vi } from 'vitest';
import { ANY_PORTS, startService, tranche } from './processes';
import { resting, taking, writeFlatMarket } from './running-system';
import { scratchFolder } from './scratch';
import { startServers } from './servers';

export const eventually = <Result>(check: () => Result | Promise<Result>) =>
  vi.waitFor(check, { timeout: 60_000, interval: 50 });

/** A service that is stopped when the calling test ends. */
export async function serviceForTest(...args: Parameters<typeof startService>) {
  const service = await startService(...args);
  onTestFinished(async () => void (await service.stop()));
  return service;
}

export const upForTest = (args: string[], options?: Parameters<typeof startService>[1]) =>
  serviceForTest(['up', ...args, ...ANY_PORTS], options);

/** A patient client that is closed when the calling test ends. */
export async function clientForTest(servers: string | string[], timeoutSeconds = 60) {
  const client = await connect({ servers, timeoutSeconds });
  onTestFinished(() => client.close());
  return client;
}

/** Empty servers, a client, and ways to start nodes and a replay. All of it ends with the calling test. */
export async function openCluster(count: 1 | 3 = 1) {
  const folder = await scratchFolder();
  const scenario = await writeFlatMarket(folder);
  const { urls, stop } = await startServers(count);
  onTestFinished(stop);
  const servers = ['--servers', urls.join(',')];
  const client = await clientForTest(urls);
  const connection = await connectToNats({ servers: urls });
  onTestFinished(() => connection.close());
  return {
    folder,
    scenario,
    client,
    connection,
    manager: await managerOf(connection, 30_000),
    servers,
    run: (...args: string[]) => tranche([...args, ...servers]),
    startNode: (name: string, ...flags: string[]) => serviceForTest(['node', ...servers, '--name', name, ...flags]),
    startReplay: () => serviceForTest(['replay', scenario, ...servers]),
  };
}

/** Traders who each take an order through submit and then a fill, a pause or a terminate, until they are stopped. */
export function startTrading(client: Client, traders = 8) {
  /** The state in which each order must end up, noted once its last command is acknowledged. */
  const acknowledged = new Map<string, string>();
  const errors: unknown[] = [];
  let next = 0;
  let stopped = false;
  async function trade(id: string, turn: number) {
    await client.submit(turn === 0 ? taking(id) : resting(id));
    const last = turn === 0 ? undefined : await (turn === 1 ? client.pause(id) : client.terminate(id));
    acknowledged.set(id, last?.state ?? 'Placed');
  }
  const loops = Array.from({ length: traders }, async () => {
    while (!stopped) await trade(`T-${next}`, next++ % 3).catch((error) => errors.push(error));
  });
  onTestFinished(() => void (stopped = true));
  return {
    acknowledged,
    more(count: number) {
      const goal = acknowledged.size + count;
      return eventually(() => expect(acknowledged.size).toBeGreaterThanOrEqual(goal));
    },
    async stop() {
      stopped = true;
      await Promise.all(loops);
      expect(errors).toEqual([]);
    },
  };
}

export async function expectAllKept(client: Client, acknowledged: ReadonlyMap<string, string>) {
  const check = async ([id, state]: [string, string]) =>
    expect(await client.get(id)).toMatchObject({
      state,
      workingQuantity: '0',
      filledQuantity: state === 'Placed' ? '100' : '0',
    });
  await eventually(() => Promise.all([...acknowledged].map(check)));
}

/** How many shards each node runs. */
export async function shardsByOwner(client: Client) {
  const counts: Record<string, number> = {};
  for (const { owner = '', answering } of (await client.status()).shards) {
    if (answering) counts[owner] = (counts[owner] ?? 0) + 1;
  }
  return counts;
}
