import { settingsSchema } from '@tranche/contracts';
import { TapeWriter } from '@tranche/market';
import { builtInAlgorithms } from '@tranche/orders';
import { memoryPorts, VirtualClock } from '@tranche/runtime';
import { expect, test } from 'vitest';
import { ensureCluster } from './deployment';
import { Replay } from './feed/replay';
import { TradingNode } from './trading-node';

const START = 1_772_445_600_000_000;
const instrument = { venue: 'sim', symbol: 'ABC', tickSize: '1', lotSize: '1', priceDecimals: 0, quantityDecimals: 0 };
const setup = { ...settingsSchema.parse({ instruments: [instrument] }), profiles: [] };
const book = new TapeWriter().book({ time: START, instrument: 0, bids: [[100, 50]], asks: [[101, 50]] }).take();

test('a child waits for a venue that has restarted to get its books, however long the feed is away', async () => {
  const clock = new VirtualClock();
  const ports = memoryPorts(clock);
  const after = async (milliseconds, work) => (await Promise.all([work, clock.runFor(milliseconds)]))[0];
  const options = { algorithms: builtInAlgorithms, wallClock: () => 0, newRequestId: () => 'r', onStored() {} };
  const startNode = async (name, role) =>
    TradingNode.start(ports, await ensureCluster(ports.control, 1), { ...options, name, roles: [role] });
  const data = { eventCount: 1, firstTime: START, lastTime: START };
  const startReplay = () =>
    Replay.start(ports, { setup, data, tapes: [book], commands: [], speed: 1, isStopped: () => false });

  const { gateway } = await after(500, startNode('orders', 'orders'));
  const venue = await after(500, startNode('first', 'venue'));
  await after(3_000, startReplay());
  await after(500, venue.leave());
  const order = {
    id: 'A',
    venue: 'sim',
    symbol: 'ABC',
    side: 'buy',
    quantity: 5,
    durationSeconds: 60,
    algo: { type: 'direct' },
  };
  await after(500, gateway['order.submit'](order));
  await after(5_000, startNode('second', 'venue'));
  expect((await after(0, gateway['order.get']({ id: 'A' }))).order).toMatchObject({
    state: 'Placing',
    workingQuantity: '5',
  });

  await after(3_000, startReplay());
  expect((await after(0, gateway['order.get']({ id: 'A' }))).order).toMatchObject({ state: 'Placed', childCount: 1 });
});
