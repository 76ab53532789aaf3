import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { clusterTopology } from '@tranche/engine';
import { PID_FILE } from '@tranche/nats-server';
import Decimal from 'decimal.js';
import { connect } from 'nats';
import { expect, onTestFinished } from 'vitest';
import { upForTest } from './test-cluster';

const WAIT = { timeout: 90_000, interval: 20 };
const { shardOf } = clusterTopology(4);
const SHARD = shardOf('order/big');
const idsOnShard = Array.from({ length: 99 }, (_, n) => `side-${n}`).filter((id) => shardOf(`order/${id}`) === SHARD);
const sum = (values) => Decimal.sum(0, ...values).toFixed();

/** `tranche up`, seen through the plain `nats` package alone. */
async function up(scenario, store) {
  const service = await upForTest([scenario, '--store', store, '--speed', '4']);
  const connection = await connect({ servers: service.natsUrl, reconnect: false });
  onTestFinished(() => connection.close());
  const manager = await connection.jetstreamManager({ timeout: 30_000 });
  const ask = async (name, body) =>
    (await connection.request(`tranche.order.${name}`, JSON.stringify(body), { timeout: 30_000 })).json();
  const stored = (bucket, key) =>
    manager.streams.getMessage(`KV_${bucket}`, { last_by_subj: `$KV.${bucket}.${key}` }).then(
      (message) => message.json(),
      () => undefined,
    );
  async function journalEvents() {
    const { last_seq } = (await manager.streams.info('TRANCHE_JOURNAL')).state;
    const events = [];
    for (let seq = 1; seq <= last_seq; seq++) {
      const { steps } = (await manager.streams.getMessage('TRANCHE_JOURNAL', { seq })).json();
      events.push(...steps.flatMap((step) => step.events ?? []));
    }
    return events;
  }
  async function kill() {
    process.kill(Number(await readFile(join(store, PID_FILE), 'utf8')), 'SIGKILL');
    await service.stop('SIGKILL');
  }
  return { ask, stored, journalEvents, kill, order: async (id) => (await ask('get', { id })).order };
}

/** Works a notional TWAP, kills the node and its server in the middle of it, and checks what a restart finds. */
export async function killInTheMiddleOfATwap(scenario, store, instrument) {
  const algo = { type: 'twap', slices: 5, sizeJitter: 5_000, intervalSeconds: { min: 5, max: 10 } };
  const big = { id: 'big', ...instrument, side: 'buy', notional: 1_000_000, durationSeconds: 300, algo };
  const [dormant, paused, ended, busy] = idsOnShard;
  const first = await up(scenario, store);
  for (const id of [dormant, paused, ended, busy]) {
    expect(await first.ask('submit', { ...big, id, startTime: '2100-01-01T00:00:00Z' })).toMatchObject({ ok: true });
  }

  // Once a checkpoint has passed an order's last step, only its entry can bring it back.
  await first.ask('pause', { id: dormant, operator: 'before the checkpoint' });
  await expect.poll(async () => (await first.stored('TRANCHE_ORDERS', dormant))?.state?.value, WAIT).toBe('Pause');
  const { position } = await first.stored('TRANCHE_ORDERS', dormant);
  while (((await first.stored('TRANCHE_CONTROL', `checkpoint.${SHARD}`))?.position ?? 0) < position) {
    await Promise.all(Array.from({ length: 200 }, (_, n) => first.ask(n % 2 ? 'resume' : 'pause', { id: busy })));
  }

  expect(await first.ask('submit', big)).toMatchObject({ ok: true });
  await expect.poll(async () => (await first.order('big')).childCount, WAIT).toBeGreaterThanOrEqual(2);
  const [before] = await Promise.all([
    first.order('big'),
    first.ask('pause', { id: paused }),
    first.ask('terminate', { id: ended }),
  ]);
  await first.kill();
  expect(before.state).toBe('Placing');

  const second = await up(scenario, store);
  expect(await second.order(dormant)).toMatchObject({
    state: 'Pause',
    lastCommand: { operator: 'before the checkpoint' },
  });
  expect([(await second.order(paused)).state, (await second.order(ended)).state]).toEqual(['Pause', 'Terminate']);
  expect(Number((await second.order('big')).filledQuantity)).toBeGreaterThanOrEqual(Number(before.filledQuantity));
  expect(await second.ask('submit', big)).toMatchObject({ ok: true, order: { submittedAt: before.submittedAt } });
  await expect.poll(() => second.order('big'), WAIT).toMatchObject({ state: 'Placed', settled: true });

  const after = await second.order('big');
  const events = await second.journalEvents();
  const sent = events.filter(({ child, status }) => child?.parentId === 'big' && status === 'working');
  const fills = events.filter(({ type, parentId }) => type === 'fill' && parentId === 'big');
  expect(sent.map(({ child }) => child.id)).toEqual(Array.from({ length: after.childCount }, (_, n) => `big_${n + 1}`));
  expect(sum(fills.map((fill) => fill.quantity))).toBe(after.filledQuantity);
  expect(sum(fills.map((fill) => Decimal.mul(fill.price, fill.quantity)))).toBe(after.filledNotional);
  expect(Number(after.filledNotional)).toBeLessThanOrEqual(1_000_000);
  expect(Number(after.filledNotional)).toBeGreaterThan(999_800);
  await expect.poll(async () => (await second.stored('TRANCHE_ORDERS', 'big')).state.value, WAIT).toBe('Placed');
}
