import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { connect, type NatsConnection } from '@nats-io/transport-node';
import { startNatsCluster } from '@tranche/nats-server';
import { startService, type Service } from '../support/processes';
import { silentLog } from '../support/servers';

export interface LiveSystem {
  connection: NatsConnection;
  nodes: Service[];
  urls: string;
  stop(): Promise<void>;
}

const open = (urls: string): Promise<NatsConnection> =>
  connect({ servers: urls.split(','), noAsyncTraces: true, maxReconnectAttempts: -1, reconnectTimeWait: 100 });

/** What `tranche up` runs: one server, with fsync on, and one node. */
export async function startSingle(scenario: string, directory: string): Promise<LiveSystem> {
  const up = await startService([
    'up',
    scenario,
    '--store',
    join(directory, 'store'),
    '--port',
    '0',
    '--http-port',
    '0',
  ]);
  const connection = await open(up.natsUrl);
  return {
    connection,
    nodes: [up],
    urls: up.natsUrl,
    stop: () =>
      connection
        .close()
        .then(() => void 0)
        .finally(() => up.stop()),
  };
}

/** Three servers that each keep a synced copy, some nodes and a replay. */
export async function startReplicated(scenario: string, directory: string, nodeCount: number) {
  const cluster = await startNatsCluster({ store: join(directory, 'cluster'), log: silentLog });
  const urls = cluster.urls.join(',');
  const nodes: Service[] = [];
  while (nodes.length < nodeCount) nodes.push(await startService(['node', '--servers', urls]));
  const replay = await startService(['replay', scenario, '--servers', urls]);
  const connection = await open(urls);
  async function stop(): Promise<void> {
    await connection.close();
    await replay.stop();
    await Promise.all(nodes.map((node) => node.stop()));
    await cluster.stop();
  }
  return { connection, nodes, urls, cluster, stop };
}

export const residentMiB = (pid?: number): number =>
  Number(execFileSync('ps', ['-o', 'rss=', '-p', String(pid)])) / 1_024;

/** Throws on any refusal, so that no figure counts a command that was not stored. */
export async function command<Answer = { order: { state: string } }>(
  connection: NatsConnection,
  operation: string,
  body: object,
  timeout = 30_000,
) {
  const reply = (await connection.request(`tranche.${operation}`, Buffer.from(JSON.stringify(body)), { timeout })).json<
    Answer & { ok: boolean; error: { message: string } }
  >();
  if (!reply.ok) throw new Error(`${operation}: ${reply.error.message}`);
  return reply;
}
