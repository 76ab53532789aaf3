import { settingsSchema } from '@tranche/contracts';
import { TapeWriter } from '@tranche/market';
import { builtInAlgorithms } from '@tranche/orders';
import { memoryPorts, Stopped, VirtualClock } from '@tranche/runtime';
import { expect, test } from 'vitest';
import { ensureCluster } from './deployment';
import { Replay } from './feed/replay';
import { TradingNode } from './trading-node';

const START = 1_772_445_600_000_000;
const instrument = { venue: 'sim', symbol: 'ABC', tickSize: '1', lotSize: '1', priceDecimals: 0, quantityDecimals: 0 };
const setup = { ...settingsSchema.parse({ instruments: [instrument] }), profiles: [] };
const book = new TapeWriter().book({ time: START, instrument: 0, bids: [[100, 50]], asks: [[101, 50]] }).take();

function openCluster(settings = {}) {
  const clock = new VirtualClock();
  const ports = memoryPorts(clock);
  const after = async (milliseconds, work) => (await Promise.all([work, clock.runFor(milliseconds)]))[0];
  const options = { algorithms: builtInAlgorithms, wallClock: () => 0, newRequestId: () => 'r', onStored() {} };
  const startNode = async (name, ...roles) =>
    TradingNode.start(ports, await ensureCluster(ports.control, 1), { ...options, ...settings, name, roles });
  const data = { eventCount: 1, firstTime: START, lastTime: START };
  const startReplay = (more = {}) =>
    Replay.start(ports, { setup, data, tapes: [book], commands: [], speed: 1, isStopped: () => false, ...more });

  return { after, startNode, startReplay };
}

const order = {
  id: 'A',
  venue: 'sim',
  symbol: 'ABC',
  side: 'buy',
  quantity: 5,
  durationSeconds: 60,
  algo: { type: 'direct' },
};

test('a child waits for a venue that has restarted to get its books, however long the feed is away', async () => {
  const { after, startNode, startReplay } = openCluster();
  const { gateway } = await after(500, startNode('orders', 'orders'));
  const venue = await after(500, startNode('first', 'venue'));
  await after(3_000, startReplay());
  await after(500, venue.leave());
  await after(500, gateway['order.submit'](order));
  await after(5_000, startNode('second', 'venue'));
  expect((await after(0, gateway['order.get']({ id: 'A' }))).order).toMatchObject({
    state: 'Placing',
    workingQuantity: '5',
  });

  await after(3_000, startReplay());
  expect((await after(0, gateway['order.get']({ id: 'A' }))).order).toMatchObject({ state: 'Placed', childCount: 1 });
});

test('a full shard refuses new orders alone, and takes them again once one has finished', async () => {
  const { after, startNode, startReplay } = openCluster({ maxOrdersPerShard: 10 });
  const { gateway } = await after(500, startNode('all', 'orders', 'venue'));
  await after(3_000, startReplay());
  const submit = (id) => gateway['order.submit']({ ...order, id, requestId: id, limitPrice: 99 });
  const replies = await after(500, Promise.all(Array.from({ length: 12 }, (_, index) => submit(`A${index}`))));
  const message = expect.stringContaining('limit of 10 live orders');
  expect(replies.filter(({ ok }) => ok).length).toBeLessThanOrEqual(10);
  expect(replies.at(-1)).toEqual({ ok: false, error: { code: 'overloaded', message } });
  expect(await after(500, gateway['order.get']({ id: 'A11' }))).toMatchObject({ error: { code: 'not_found' } });
  expect(await after(500, submit('A0'))).toMatchObject({ ok: true });

  for (const id of ['A0', 'A1', 'A2', 'A3'])
    expect(await after(2_000, gateway['order.terminate']({ id }))).toMatchObject({ ok: true });
  expect(await after(500, submit('A11'))).toMatchObject({ ok: true });
});

test('a frame that fails half-way fills nothing, however often the feed repeats it', async () => {
  const { after, startNode, startReplay } = openCluster();
  const { gateway } = await after(500, startNode('all', 'orders', 'venue'));
  const trade = { time: START + 1_000, instrument: 0, price: 98, quantity: 2 };
  const broken = new TapeWriter().trade(trade).trade({ ...trade, instrument: 7 });
  let stopped = false;
  const replay = await after(3_000, startReplay({ tapes: [book, broken.take()], isStopped: () => stopped }));
  await after(500, gateway['order.submit']({ ...order, limitPrice: 99 }));
  const playing = replay.run().catch((error) => error);
  await after(2_000, undefined);
  stopped = true;
  expect(await after(3_000, playing)).toBeInstanceOf(Stopped);
  expect((await after(3_000, gateway['order.get']({ id: 'A' }))).order).toMatchObject({ filledQuantity: '0' });
});

test('a fast replay into its own process does not run ahead of the messages between shards', async () => {
  const { after, startNode, startReplay } = openCluster();
  const { gateway, directory } = await after(500, startNode('all', 'orders', 'venue'));
  let stopped = false;
  const commands = [{ index: 0, at: START + 1_000_000, operation: 'order.submit', body: order }];
  const runner = { commands, call: (name, body) => gateway[name](body), onReply() {}, isStopped: () => stopped };
  const replay = await after(3_000, startReplay({ ...runner, directory, speed: 100_000 }));
  const playing = replay.run().catch(() => undefined);
  await after(100, undefined);
  stopped = true;
  await after(1_000, playing);
  expect((await after(0, gateway['order.get']({ id: 'A' }))).order).toMatchObject({ state: 'Placed', childCount: 1 });
});
