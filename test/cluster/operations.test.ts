import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { connectToNats } from '@tranche/client';
import { clusterTopology, DEFAULT_SHARD_COUNT } from '@tranche/engine';
import { managerOf } from '@tranche/jetstream';
import { startNatsServer } from '@tranche/nats-server';
import { openHttp } from '@tranche/node';
import { expect, onTestFinished, test } from 'vitest';
import { lastingPort } from '../support/ports';
import { tranche } from '../support/processes';
import { resting, writeFlatMarket } from '../support/running-system';
import { scratchFolder } from '../support/scratch';
import { silentLog } from '../support/servers';
import { passwords, startShippedCluster } from '../support/shipped-cluster';
import { clientForTest, eventually, openCluster, serviceForTest, upForTest } from '../support/test-cluster';

async function scrape(url: string) {
  const lines = (await (await fetch(`${url}/metrics`)).text()).split('\n').filter((line) => /^\w/.test(line));
  return Object.fromEntries(lines.map((line) => [line.split(' ')[0], Number(line.split(' ')[1])]));
}

const statusOf = async (url: string) => (await fetch(url)).status;

test('metrics count commands by operation and result, and name no order', async () => {
  const { connection, startNode, startReplay } = await openCluster();
  const { httpUrl } = await startNode('a', '--http-port', '0', '--storage-limit', '1.5 gb');
  expect(httpUrl).toMatch(/^http:\/\/127\.0\.0\.1:/);
  await startReplay();
  // The client library sends again when an answer is slow, and each attempt counts.
  for (const [name, body] of Object.entries({ submit: resting('secret'), pause: { id: 'no-such' } }))
    await connection.request(`tranche.order.${name}`, JSON.stringify(body), { timeout: 60_000 });

  const metrics = await scrape(httpUrl);
  expect(metrics).toMatchObject({
    'tranche_commands_total{operation="order.submit",result="ok"}': 1,
    'tranche_commands_total{operation="order.pause",result="not_found"}': 1,
    'tranche_commands_total{operation="order.pause",result="ok"}': 0,
    'tranche_command_duration_seconds_count{operation="order.submit"}': 1,
    'tranche_shard_entry_lag_seconds{shard="venue-0"}': 0,
    tranche_shards_owned: clusterTopology(DEFAULT_SHARD_COUNT).shards.length,
    tranche_storage_limit_bytes: 1.5 * 2 ** 30,
  });
  const sinceOpen =
    metrics['tranche_shard_feed_time_seconds{shard="orders-0"}'] - Date.parse('2026-03-02T15:00Z') / 1e3;
  expect(Math.floor(sinceOpen / 3_600)).toBe(0);
  for (const name of ['process_resident_memory_bytes', 'nodejs_eventloop_lag_p99_seconds']) {
    expect(metrics[name]).toBeGreaterThan(0);
  }
  expect(Object.keys(metrics).join()).not.toMatch(/secret|no-such/);
});

test('a node that has lost its servers is healthy but not ready, until they are back', async () => {
  const options = { store: await scratchFolder(), log: silentLog };
  let server = await startNatsServer({ ...options, port: await lastingPort() });
  onTestFinished(() => server.stop());
  const { httpUrl } = await serviceForTest(['node', '--servers', server.url, '--http-port', '0']);
  const readiness = (status: number) =>
    eventually(async () => expect(await statusOf(`${httpUrl}/readyz`)).toBe(status));
  await readiness(200);
  await server.kill();
  await readiness(503);
  expect(await statusOf(`${httpUrl}/healthz`)).toBe(200);
  server = await startNatsServer({ ...options, port: server.port });
  await readiness(200);
});

test('an HTTP port in use is refused before anything is created', async () => {
  const { folder, manager, run } = await openCluster();
  const taken = await openHttp(0);
  onTestFinished(() => taken.close());
  expect([await statusOf(`${taken.url}/healthz`), await statusOf(`${taken.url}/readyz`)]).toEqual([200, 503]);
  const { port } = new URL(taken.url);
  const refused = { code: 2, stdout: '', stderr: expect.stringContaining(`HTTP port ${port} is in use`) };

  expect(await run('node', '--http-port', port)).toMatchObject(refused);
  expect(await manager.streams.names().next()).toEqual([]);
  const store = join(folder, 'store');
  expect(await tranche(['up', '--store', store, '--port', '0', '--http-port', port])).toMatchObject(refused);
  expect(existsSync(store)).toBe(false);
});

test('from 80% of storage submits are refused while cancels still fit, and archiving makes room', async () => {
  const folder = await scratchFolder();
  const flags = ['--store', join(folder, 'store'), '--storage-limit', '12MB'];
  const { natsUrl, httpUrl } = await upForTest([await writeFlatMarket(folder), ...flags]);
  const connection = await connectToNats({ servers: natsUrl });
  const client = await clientForTest(natsUrl);
  onTestFinished(() => connection.close());
  const submitOnce = async (id: string) =>
    (await connection.request('tranche.order.submit', JSON.stringify(resting(id)), { timeout: 30_000 })).json();
  const ids = Array.from({ length: 64 }, (_, index) => `A-${index}`);
  await Promise.all(ids.map((id) => client.submit(resting(id, { startTime: '2026-03-02T15:50:00Z' }))));

  // Amendments fill the journal and add no live state.
  const manager = await managerOf(connection, 30_000);
  const threshold = 0.81 * 12 * 2 ** 20;
  for (let round = 0; (await manager.getAccountInfo()).storage < threshold; round++) {
    await Promise.all(ids.map((id) => client.amend(id, { limitPrice: String(11 + (round % 2)) })));
  }
  await eventually(async () =>
    expect((await scrape(httpUrl))['tranche_storage_used_bytes']).toBeGreaterThan(0.8 * 12 * 2 ** 20),
  );
  const message = expect.stringMatching(/storage is [89]\d% full \([\d.]+ MB of 12 MB\)/);
  expect(await submitOnce('B')).toEqual({ ok: false, error: { code: 'overloaded', message } });
  await Promise.all(ids.map((id) => client.terminate(id)));
  for (const id of ids) expect(await client.waitUntilFinished(id)).toMatchObject({ state: 'Terminate' });

  expect(await tranche(['archive', '--to', join(folder, 'archive'), '--servers', natsUrl])).toMatchObject({ code: 0 });
  await eventually(async () => expect(await submitOnce('B')).toMatchObject({ ok: true }));
});

test('a node learns its storage limit from the shipped configuration', async () => {
  const { members, stop } = await startShippedCluster('cluster.conf');
  onTestFinished(stop);
  const env = { NATS_USER: 'node', NATS_PASSWORD: passwords.node };
  const { httpUrl } = await serviceForTest(['node', '--servers', members[0]!.listen, '--http-port', '0'], { env });
  expect(await scrape(httpUrl)).toMatchObject({ tranche_storage_limit_bytes: 30 * 2 ** 30 });
});

test('a flood gets "overloaded", in bounded memory, and what was acknowledged is kept', async () => {
  const { client, connection, startNode, startReplay } = await openCluster();
  const node = await startNode('a', '--shards', '1', '--http-port', '0');
  await startReplay();
  const replies = new Map<string, string>();
  const inbox = '_INBOX.flood';
  connection.subscribe(`${inbox}.*`, {
    callback(_error, message) {
      const reply = message.json<{ ok: boolean; error: { code: string } }>();
      replies.set(message.subject.slice(inbox.length + 1), reply.ok ? 'ok' : reply.error.code);
    },
  });
  const later = { startTime: '2026-03-02T15:50:00Z' };
  for (let wave = 0, sent = 0; wave < 2; wave++) {
    await client.submit(resting(`cancel-${wave}`));
    for (const end = sent + 12_000; sent < end; sent++) {
      const id = `F-${sent}`;
      connection.publish('tranche.order.submit', JSON.stringify(resting(id, later)), { reply: `${inbox}.${id}` });
    }
    expect(await client.terminate(`cancel-${wave}`)).toMatchObject({ state: 'Terminate' });
    await eventually(() => expect(replies.size).toBe(sent));
  }
  const having = (result: string) => [...replies].filter(([, got]) => got === result).map(([id]) => id);
  expect(having('ok').length).toBeGreaterThan(0);
  expect(having('overloaded').length).toBeGreaterThan(0);
  const metrics = await scrape(node.httpUrl);
  expect(metrics['tranche_commands_total{operation="order.submit",result="overloaded"}']).toBe(
    having('overloaded').length,
  );
  expect(metrics['process_resident_memory_bytes']).toBeLessThan(2 ** 29);
  await client.submit(resting('after', later));

  await node.stop('SIGKILL');
  await startNode('a');
  const stored = new Set<string>();
  for await (const { id } of client.list({ live: true })) stored.add(id);
  expect(stored).toContain('after');
  expect(having('ok').filter((id) => !stored.has(id))).toEqual([]);
  expect(having('overloaded').filter((id) => stored.has(id))).toEqual([]);
});
