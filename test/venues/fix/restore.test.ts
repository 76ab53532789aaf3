import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { tranche } from '../../support/processes';
import { QUIET_INSTRUMENT, writeQuietMarket } from '../../support/quiet-market';
import { scratchFolder } from '../../support/scratch';
import { clientForTest, eventually, upForTest } from '../../support/test-cluster';
import { hasGo } from './quickfix';
import { TestBroker } from './test-broker';

const order = { ...QUIET_INSTRUMENT, side: 'buy', durationSeconds: 500 } as const;

it.runIf(hasGo)(
  'a restored store sends no child until that very restore is confirmed',
  async () => {
    const broker = await TestBroker.start();
    const folder = await scratchFolder();
    const session = {
      host: '127.0.0.1',
      port: broker.engine.wire.port,
      senderCompId: 'TRANCHE',
      targetCompId: 'BROKER',
    };
    const venue = { venue: order.venue, ...session, tls: false, allowReplay: true, resetSequence: 'onLogon' };
    const path = await writeQuietMarket(folder, 600, { risk: { limits: { maxOrderNotional: 50_000 } } });
    const scenario = JSON.parse(await readFile(path, 'utf8'));

    async function up(store: string, afterRestore?: string) {
      await writeFile(path, JSON.stringify({ ...scenario, venues: [{ ...venue, afterRestore }] }));
      const service = await upForTest([path, '--store', join(folder, store)]);
      const client = await clientForTest(service.natsUrl);
      const run = (...args: string[]) => tranche([...args, '--servers', service.natsUrl!]);
      return { client, run, stop: () => service.stop() };
    }
    async function restore(backup: string, store: string) {
      const { stdout } = await tranche(['restore', '--from', join(folder, backup), '--store', join(folder, store)]);
      return /afterRestore: (\w+)/.exec(stdout)![1]!;
    }
    async function expectHeld({ client, run }: Awaited<ReturnType<typeof up>>, id: string, orderId: string) {
      const sent = [...broker.ordersSeen];
      await eventually(() => expect(broker.engine.state.isLoggedOn).toBe(true));
      await eventually(async () => expect(JSON.stringify(await client.history(orderId))).toContain(id));
      expect((await run('alerts', 'list', '--code', 'venue_held')).stdout).toContain(id);
      expect(broker.ordersSeen).toEqual(sent);
    }

    const original = await up('original');
    await original.client.submit({
      ...order,
      id: 'I',
      quantity: '20',
      algo: { type: 'iceberg', clip: '10', timeoutSeconds: 400 },
    });
    await eventually(() => expect(broker.ordersSeen).toEqual(['I_1']));
    await original.run('backup', '--to', join(folder, 'backup'));
    broker.onOrder = (child) => void broker.fill(child, child.quantity);
    broker.fill(broker.orders.get('I_1')!, 10);
    await eventually(async () => expect(await original.client.get('I')).toMatchObject({ state: 'Placed' }));
    await original.stop();

    const id = await restore('backup', 'restored');
    const held = await up('restored');
    await expectHeld(held, id, 'I');
    expect(await held.client.get('I')).toMatchObject({ filledQuantity: '10' });
    await held.client.terminate('I');
    await held.stop();

    const released = await up('restored', id);
    await released.client.submit({ ...order, id: 'A', quantity: '5', algo: { type: 'direct' } });
    await eventually(() => expect(broker.ordersSeen).toEqual(['I_1', 'I_2', 'A_1']));
    await released.run('backup', '--to', join(folder, 'second'));
    await released.stop();

    const secondId = await restore('second', 'again');
    const again = await up('again', id);
    await again.client.submit({ ...order, id: 'B', quantity: '5', algo: { type: 'direct' } });
    await expectHeld(again, secondId, 'B');
  },
  180_000,
);
