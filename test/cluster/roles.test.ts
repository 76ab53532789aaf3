import { expect, test } from 'vitest';
import { taking } from '../support/running-system';
import { eventually, openCluster, shardsByOwner } from '../support/test-cluster';

test('orders and the venue run in separate processes, and a child waits for a venue that is away', async () => {
  const { client, startNode, startReplay } = await openCluster();
  const [, exchange] = await Promise.all([
    startNode('desk', '--roles', 'orders'),
    startNode('exchange', '--roles', 'venue'),
  ]);
  await startReplay();
  for (const { id, owner } of (await client.status()).shards) {
    expect(owner).toBe(id.startsWith('orders') ? 'desk' : 'exchange');
  }
  await client.submit(taking('A'));
  expect(await client.waitUntilFinished('A')).toMatchObject({ state: 'Placed', filledQuantity: '100' });

  await exchange.stop();
  await client.submit(taking('B'));
  await eventually(async () => expect(await client.get('B')).toMatchObject({ workingQuantity: '100' }));
  expect(await shardsByOwner(client)).toEqual({ desk: 4 });

  await startNode('another-exchange', '--roles', 'venue');
  expect(await client.waitUntilFinished('B')).toMatchObject({ state: 'Placed', filledQuantity: '100' });
});
