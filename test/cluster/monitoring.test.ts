import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Client } from '@tranche/client';
import { ensureCluster } from '@tranche/engine';
import { createStore, jetStreamPorts } from '@tranche/jetstream';
import { checkpointKey, SILENT_LOG } from '@tranche/runtime';
import { connect as connectPlainly, headers } from 'nats';
import { expect, onTestFinished, test } from 'vitest';
import { fixOrder } from '../support/fix-log';
import { tranche } from '../support/processes';
import { taking, writeFlatMarket } from '../support/running-system';
import { scratchFolder } from '../support/scratch';
import { clientForTest, eventually, openCluster, serviceForTest } from '../support/test-cluster';

const START = Date.parse('2026-03-02T14:30:00Z');
const SECTORS = { sectors: [{ name: 'Energy', symbols: ['XOM', 'ABC'], maxOrders: Array(390).fill(1) }] };

async function all<Item>(items: AsyncIterable<Item>) {
  const found: Item[] = [];
  for await (const item of items) found.push(item);
  return found;
}

const alertsOf = async ({ monitoring }: Client, code?: string) =>
  (await all(monitoring.alerts({ code, pageSize: 7 }))).reverse();

test('no alert is lost or raised twice while nodes are killed', async () => {
  const cluster = await openCluster();
  const { monitoring } = cluster.client;
  let node = await cluster.startNode('only');
  await monitoring.setLimits([{ symbol: 'XOM', bidHighTrigger: 10 }]);
  await monitoring.setSectors(SECTORS);
  let rounds = 0;
  let isDone = false;
  async function feed() {
    // Each round changes the tracker's state, and every second one closes a minute that is one order above its norm.
    for (; (!isDone || rounds % 2 === 1) && rounds < 780; rounds++) {
      const time = new Date(START + 30_000 * rounds).toISOString();
      const quote = { time, symbol: 'XOM', exchange: 'N', bid: rounds % 2 ? '9' : '11', bidSize: 1 };
      await Promise.all([
        monitoring.sendQuotes({ quotes: [quote] }),
        monitoring.sendFix({ log: fixOrder(time, 'XOM') }),
      ]);
    }
  }
  async function killInTurn() {
    for (let kills = 0; kills < 3; kills++) {
      const goal = Math.min(rounds + 15, 780);
      await eventually(() => expect(rounds).toBeGreaterThanOrEqual(goal));
      await node.stop('SIGKILL');
      node = await cluster.startNode('only');
    }
  }
  await Promise.all([feed(), killInTurn().finally(() => (isDone = true))]);
  await monitoring.sendFix({ end: true });

  await eventually(async () => expect(await alertsOf(cluster.client)).toHaveLength(1.5 * rounds));
  expect((await alertsOf(cluster.client, 'price_limit')).map(({ details }) => details!['state'])).toEqual(
    Array.from({ length: rounds }, (_, round) => (round % 2 ? 'NORMAL' : 'HIGH')),
  );
  expect((await alertsOf(cluster.client, 'order_flow')).map(({ details }) => details)).toMatchObject(
    Array.from({ length: rounds / 2 }, (_, timeslice) => ({ timeslice, orderCount: 2 })),
  );
});

test('any NATS client can send FIX as it is, and read the limits from their bucket', async () => {
  const cluster = await openCluster();
  await cluster.startNode('only');
  const nats = await connectPlainly({ servers: cluster.servers[1] });
  onTestFinished(() => nats.close());
  const { monitoring } = cluster.client;
  await monitoring.setSectors(SECTORS);

  const once = headers();
  once.set('Nats-Msg-Id', 'batch-1');
  const log = Array.from({ length: 2_000 }, () => fixOrder('2026-03-02T14:30:00Z', 'XOM')).join('');
  for (let attempt = 0; attempt < 2; attempt++) {
    const reply = await nats.request('tranche.monitor.fix', log, { headers: once, timeout: 30_000 });
    expect(reply.json()).toEqual({ ok: true, counted: 2_000, leftOut: {} });
  }
  nats.publish('tranche.monitor.fix', fixOrder('2026-03-02T14:31:00Z', 'XOM', {}, '|'));
  await eventually(async () =>
    expect(await alertsOf(cluster.client)).toMatchObject([{ details: { orderCount: 2_000 } }]),
  );
  const refused = await nats.request('tranche.monitor.fix', log.repeat(2), { timeout: 30_000 });
  expect(refused.json()).toMatchObject({ error: { code: 'invalid_request' } });

  const bucket = await nats.jetstream().views.kv('TRANCHE_LIMITS', { bindOnly: true });
  const stored = async () => (await bucket.get('BRK=2EB'))?.json();
  await monitoring.setLimits([{ symbol: 'BRK.B', askLowTrigger: '400.50' }]);
  await eventually(async () => expect(await stored()).toMatchObject({ version: 1, state: { askLowTrigger: '400.5' } }));
  await monitoring.removeLimits(['BRK.B']);
  await eventually(async () => expect(await stored()).toMatchObject({ state: null }));
});

test('the commands work on a running system, and all of it survives a kill and a restore', async () => {
  const cwd = await scratchFolder();
  const scenario = await writeFlatMarket(cwd);
  await writeFile(join(cwd, 'sectors.csv'), 'symbol,sector\nABC,Energy\n');
  await writeFile(
    join(cwd, 'norms.csv'),
    `sector,timeslice,maxOrders\n${Array.from({ length: 390 }, (_, n) => `Energy,${n},0\n`).join('')}`,
  );
  await writeFile(
    join(cwd, 'fix.log'),
    Array.from({ length: 1_000 }, () => fixOrder('2026-03-02T14:30:00Z', 'ABC')).join('\n'),
  );
  const up = (store: string) =>
    serviceForTest(['up', scenario, '--store', store, '--port', '0', '--http-port', '0', '--speed', '20'], { cwd });
  let system = await up('store');
  async function run(command: string) {
    const { code, stdout, stderr } = await tranche(command.split(' '), { cwd, env: { NATS_URL: system.natsUrl } });
    expect(code, stderr).toBe(0);
    return stdout;
  }
  const alerts = async (flags = '') =>
    (await run(`alerts list --json${flags}`))
      .split('\n')
      .filter(Boolean)
      .map((it) => JSON.parse(it));

  await run('limits set ABC --bid-high-trigger 9.5 --bid-high-reset 9');
  await run('surveil fix.log --live --sectors sectors.csv --norms norms.csv --own-orders');
  const client = await clientForTest(system.natsUrl);
  await expect(client.monitoring.setLimits([{ symbol: 'ABC', askLowReset: '9' }])).rejects.toThrow(
    'needs askLowTrigger',
  );
  await client.submit(taking('A-1'));
  await client.waitUntilFinished('A-1');
  await client.kill();
  await eventually(async () => expect(await alertsOf(client)).toHaveLength(4));
  const raised = await alerts();
  expect(raised.map(({ code, details }) => details?.source ?? code).sort()).toEqual([
    'fix',
    'kill_engaged',
    'own',
    'price_limit',
  ]);
  expect(raised[1].details).toMatchObject({ orderCount: 1_000 });
  await run(`alerts ack ${raised[0].id} --operator desk-1`);
  expect(await run(`alerts ack ${raised[0].id} --operator desk-2`)).toContain('acknowledged by desk-1');
  expect(await alerts(' --unacknowledged')).toEqual(raised.slice(1));
  const before = await alerts();

  async function expectAllKept() {
    expect(JSON.parse(await run('nbbo --live --symbol ABC --json'))).toMatchObject([
      { bid: '10', ask: '10.02', bidState: 'HIGH' },
    ]);
    expect(await run('limits list --csv')).toContain('\nABC,9.5,9,,');
    expect(JSON.parse(await run('report --live --format json')).summary).toMatchObject({
      totalVolume: '100',
      totalValue: '1002',
    });
    expect(await alerts()).toEqual(before);
  }
  await run('backup --to saved');
  await system.stop('SIGKILL');
  system = await up('store');
  await expectAllKept();
  await system.stop();
  await run('restore --from saved --store restored');
  system = await up('restored');
  await expectAllKept();
});

test('trading needs no node with the role, and one that joins later watches the feed', async () => {
  const cluster = await openCluster();
  await cluster.startNode('trading', '--roles', 'orders,venue');
  await cluster.startReplay();
  const { client } = cluster;
  await client.submit(taking('A-1'));
  await client.waitUntilFinished('A-1');
  await client.kill({ portfolio: 'other' });
  await eventually(async () => expect(await alertsOf(client)).toHaveLength(1));

  const watcher = await cluster.startNode('watching', '--roles', 'monitoring');
  await client.monitoring.setLimits([{ symbol: 'BRK.B', askLowTrigger: 11 }]);
  await eventually(async () => expect(await alertsOf(client, 'price_limit')).toHaveLength(1));
  await watcher.stop('SIGKILL');
  await client.submit(
    taking('A-2', { startTime: new Date(Date.parse((await client.status()).shards[0]!.time!) + 1_000).toISOString() }),
  );
  expect(await client.waitUntilFinished('A-2')).toMatchObject({ filledQuantity: '100' });
});

test('a report of live fills refuses to leave archived ones out', async () => {
  const { connection, folder, run } = await openCluster();
  await eventually(() => createStore(connection));
  const { journal, control } = await jetStreamPorts(connection, SILENT_LOG, 30_000);
  await ensureCluster(control, 1);
  let after = 0;
  for (const day of [0, 1, 2]) {
    const time = 1_000 * (START + day * 86_400_000);
    const fill = { type: 'fill', time, venue: 'sim', symbol: '=A,"B', price: '10', quantity: String(10 ** day) };
    const steps = [{ actor: 'venue/any', previous: 0, time, events: [fill] }];
    after = (await journal.append('venue-0', { version: 1, after, time, steps }, after)) as number;
    if (day === 0) await control.put(checkpointKey('venue-0'), { version: 1, position: after }, 0);
  }
  const archive = join(folder, 'archive');
  await run('archive', '--to', archive);
  const report = (...flags: string[]) => run('report', '--live', '--format', 'json', ...flags);
  expect(await report()).toMatchObject({ code: 2, stdout: '', stderr: expect.stringContaining('--archive') });
  expect(JSON.parse((await report('--archive', archive)).stdout).summary).toMatchObject({
    totalVolume: '111',
    busiestSym: '=A,"B',
  });
  expect(JSON.parse((await report('--day', '2026-03-04')).stdout).summary.totalVolume).toBe('100');
});
