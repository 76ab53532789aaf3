import { expect, test } from 'vitest';
import { eventually, expectAllKept, openCluster, shardsByOwner, startTrading } from '../support/test-cluster';

test('on three replicas, a rolling restart under load loses nothing and shows a retrying client no error', async () => {
  const { client, manager, startNode, startReplay } = await openCluster(3);
  const first = await startNode('a');
  await startReplay();
  expect(await shardsByOwner(client)).toEqual({ a: 9 });
  const trading = startTrading(client);
  const balanced = () =>
    eventually(async () => expect(Object.values(await shardsByOwner(client)).sort()).toEqual([4, 5]));

  const nodes = { a: first, b: await startNode('b') };
  await balanced();
  for (const [name, node] of Object.entries(nodes)) {
    await trading.more(30);
    expect(await node.stop()).toBe(0);
    await trading.more(30);
    await startNode(name);
    await balanced();
  }
  await trading.stop();

  await expectAllKept(client, trading.acknowledged);
  const filled = [...trading.acknowledged.values()].filter((state) => state === 'Placed').length;
  await eventually(async () =>
    expect((await client.portfolio()).positions).toMatchObject([{ quantity: String(100 * filled) }]),
  );
  const streams = await manager.streams.list().next();
  expect(new Set(streams.map(({ cluster }) => cluster?.replicas?.length))).toEqual(new Set([2]));
});
