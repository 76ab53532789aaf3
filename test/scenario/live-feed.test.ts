import { fromIso, MILLISECOND, MINUTE, SECOND, settingsSchema, type Setup } from '@tranche/contracts';
import { factorSettingsSchema, type SeriesEvent } from '@tranche/contracts';
import { ensureCluster, LiveFeed, TradingNode, type OperationName, type Role } from '@tranche/engine';
import { TapeWriter } from '@tranche/market';
import { builtInAlgorithms, type OrderView } from '@tranche/orders';
import { expect, test } from 'vitest';
import { Dice } from '../simulation/dice';
import { faultyPorts } from '../simulation/faulty-ports';
import { Process } from '../simulation/process';
import { World } from '../simulation/world';

const START = fromIso('2026-03-02T15:00:30Z');
const [ABC, XYZ] = [
  { venue: 'sim', symbol: 'ABC' },
  { venue: 'sim', symbol: 'XYZ' },
];
const grid = { tickSize: '1', lotSize: '1', priceDecimals: 0, quantityDecimals: 0 };
const SETUP: Setup = {
  ...settingsSchema.parse({ instruments: [ABC, XYZ].map((it) => ({ ...it, ...grid })) }),
  profiles: [],
};

/** The product's nodes and live feed in simulated processes, whose wall clock is the virtual one. */
class LiveCluster {
  readonly world = new World(new Dice(1));
  readonly series: SeriesEvent[] = [];
  node!: TradingNode;
  /** Instruments whose exchange sends nothing. */
  readonly silent = new Set<number>();
  private requests = 0;

  constructor(private readonly setup = SETUP) {}

  readonly now = () => START + Math.round(this.world.clock.now() * MILLISECOND);
  readonly pass = (ms: number) => this.world.clock.runFor(ms);

  async finish<Result>(work: Promise<Result>): Promise<Result> {
    let isDone = false;
    const result = work.finally(() => (isDone = true));
    result.catch(() => undefined);
    while (!isDone) await this.pass(10);
    return result;
  }

  async startNode(name: string, roles: readonly Role[] = ['orders', 'venue', 'factors']) {
    const process = new Process(this.world, name);
    const ports = faultyPorts(process);
    const node = (this.node = await this.finish(
      TradingNode.start(ports, await this.finish(ensureCluster(ports.control, 1)), {
        name,
        roles,
        algorithms: builtInAlgorithms,
        wallClock: this.now,
        newRequestId: () => `request-${this.requests++}`,
        onStored: () => undefined,
        series: {
          append: async (events) => void this.series.push(...events),
          read: async () => ({ events: [] }),
          latest: async () => undefined,
        },
      }),
    ));
    while (!node.isReady) await this.pass(10);
    return { process, node };
  }

  /** Each instrument stands at 99 / 101, and trades 10 every 100 ms. */
  async startFeed(clockError = 0) {
    const process = new Process(this.world, `feed-${this.requests++}`);
    const wallClock = () => this.now() + clockError;
    const state = { isStopped: false };
    const feed = await this.finish(
      LiveFeed.start(faultyPorts(process), {
        setup: this.setup,
        wallClock,
        isStopped: () => state.isStopped,
        call: (operation, body) => this.node.gateway[operation](body),
        onReply: () => undefined,
      }),
    );
    const writer = new TapeWriter();
    const tick = () => {
      for (const instrument of [0, 1].filter((index) => !this.silent.has(index) && !state.isStopped)) {
        feed.take(writer.trade({ time: wallClock(), instrument, price: 100, quantity: 10 }).take());
        feed.take(writer.book({ time: wallClock(), instrument, bids: [[99, 1e6]], asks: [[101, 1e6]] }).take());
      }
      process.clock.after(100, tick);
    };
    tick();
    const ended = feed.run().catch((error: Error) => error.message);
    await this.finish(feed.delivered());
    const lose = (instrument: number) => {
      this.silent.add(instrument);
      feed.take(writer.book({ time: wallClock(), instrument, bids: [], asks: [] }).take());
    };
    return { process, feed, ended, lose, stop: () => (state.isStopped = true) };
  }

  async order(operation: OperationName, body: object): Promise<OrderView> {
    const reply = await this.finish(this.node.gateway[operation](body));
    expect(reply).toMatchObject({ ok: true });
    return (reply as unknown as { order: OrderView }).order;
  }

  submit = (id: string, more: object) =>
    this.order('order.submit', { ...ABC, id, side: 'buy', quantity: 100, durationSeconds: 10, ...more });
  get = (id: string) => this.order('order.get', { id });
  bid = () => this.node.market!.quote(ABC)?.bid?.toNumber();
}

async function running(setup?: Setup) {
  const cluster = new LiveCluster(setup);
  const first = await cluster.startNode('a');
  return { cluster, first, feed: await cluster.startFeed() };
}

const TWAP = { algo: { type: 'twap', slices: 10 } };

test('a TWAP slices by the wall clock', async () => {
  const { cluster } = await running();
  await cluster.submit('A', TWAP);
  await cluster.pass(4_500);
  expect((await cluster.get('A')).filledQuantity).toBe('50');
  await cluster.pass(5_000);
  expect(await cluster.get('A')).toMatchObject({ state: 'Placed', filledQuantity: '100' });
});

test.each(['restarted', 'frozen'])(
  'an order that ran out while its node was %s expires, and sends no overdue slice',
  async (how) => {
    const { cluster, first } = await running();
    await cluster.submit('A', TWAP);
    await cluster.pass(2_500);
    if (how === 'frozen') first.process.freeze();
    else first.process.kill();
    await cluster.pass(9_000);
    if (how === 'frozen') first.process.thaw();
    else await cluster.startNode('a');
    await cluster.pass(8_000);
    expect(await cluster.get('A')).toMatchObject({ state: 'TimedOut', filledQuantity: '30' });
  },
);

test('a feed whose clock is ahead moves neither time nor the age of a book', async () => {
  const cluster = new LiveCluster();
  await cluster.startNode('a');
  await cluster.startFeed(10 * MINUTE);
  await cluster.submit('A', TWAP);
  await cluster.pass(1_500);
  expect((await cluster.get('A')).filledQuantity).toBe('20');
  for (const { time } of cluster.node.ownShards) expect(time).toBeLessThanOrEqual(cluster.now());
  expect(cluster.node.market!.quote(ABC)!.time).toBeLessThanOrEqual(cluster.now());
});

test('a store whose time lies in the future is refused', async () => {
  const { cluster } = await running();
  await expect(cluster.startFeed(-10 * MINUTE)).rejects.toThrow(/in the future/);
});

test('no slice is sent during a gap, and the order catches up after it', async () => {
  const { cluster, feed } = await running();
  await cluster.submit('A', TWAP);
  await cluster.pass(950);
  feed.lose(0);
  await cluster.pass(4_000);
  expect((await cluster.get('A')).filledQuantity).toBe('10');
  cluster.silent.clear();
  await cluster.pass(5_000);
  expect(await cluster.get('A')).toMatchObject({ state: 'Placed', filledQuantity: '100' });
});

test('books are gone two seconds after the feed freezes, and come back with it even in a quiet market', async () => {
  const { cluster, feed } = await running();
  cluster.silent.add(0).add(1);
  await cluster.pass(10_000);
  expect(cluster.bid()).toBe(99);
  feed.process.freeze();
  await cluster.pass(2_100);
  expect(cluster.bid()).toBeUndefined();
  feed.process.thaw();
  await cluster.pass(500);
  expect(cluster.bid()).toBe(99);
});

test('a feed that is stopped takes its books with it', async () => {
  const { cluster, feed } = await running();
  feed.stop();
  await cluster.finish(feed.ended);
  expect(cluster.bid()).toBeUndefined();
});

test('a shard that is down holds no other up, and gets the latest market when it is back', async () => {
  const cluster = new LiveCluster();
  const venue = await cluster.startNode('venue', ['venue']);
  const orders = await cluster.startNode('orders', ['orders']);
  await cluster.startFeed();
  venue.process.freeze();
  await cluster.pass(30_000);
  expect(cluster.now() - orders.node.market!.quote(ABC)!.time).toBeLessThan(SECOND / 5);
  venue.process.thaw();
  await cluster.pass(8_050);
  expect(venue.node.market!.traded(ABC)).toEqual(orders.node.market!.traded(ABC));
  expect(venue.node.market!.quote(ABC)).toEqual(orders.node.market!.quote(ABC));
});

test("a second feed takes the first one's place, and counts the volume on", async () => {
  const { cluster, feed } = await running();
  await cluster.pass(20_000);
  const before = cluster.node.market!.traded(ABC)!.volume.toNumber();
  await cluster.startFeed();
  expect(await cluster.finish(feed.ended)).toBe('another live feed has taken over this cluster');
  await cluster.pass(2_000);
  const growth = cluster.node.market!.traded(ABC)!.volume.toNumber() - before;
  expect(growth).toBeGreaterThan(50);
  expect(growth).toBeLessThan(300);
});

test("a scenario's commands run at their time, unless that has passed", async () => {
  const { cluster, feed } = await running();
  const submit = {
    name: 'submit',
    body: { ...ABC, id: 'A', side: 'buy', quantity: 100, durationSeconds: 10, ...TWAP },
  } as const;
  const commands = [
    { name: 'kill', at: START - SECOND, body: {} },
    submit,
    { name: 'pause', at: cluster.now() + 2.5 * SECOND, body: { id: 'A' } },
  ] as const;
  await cluster.finish(feed.feed.runCommands(commands));
  expect(await cluster.get('A')).toMatchObject({ state: 'Pause', filledQuantity: '30' });
});

test('a gap flags the bars of its own instrument, and the death of the feed those of all', async () => {
  const { cluster, feed } = await running({ ...SETUP, factors: factorSettingsSchema.parse({}) });
  const passTo = (time: string) => cluster.pass((fromIso(`2026-03-02T${time}Z`) - cluster.now()) / MILLISECOND);
  await passTo('15:02:59');
  feed.lose(0);
  await passTo('15:03:10');
  cluster.silent.clear();
  await passTo('15:05:59.5');
  feed.process.kill();
  await passTo('15:06:10');
  const flaws = ({ symbol }: typeof ABC) =>
    cluster.series.flatMap((bar) => (bar.type === 'factors' && bar.symbol === symbol ? (bar.flaw ?? 'whole') : []));
  expect(flaws(ABC)).toEqual(['gap', 'whole', 'gap', 'gap', 'whole', 'gap']);
  expect(flaws(XYZ)).toEqual(['gap', 'whole', 'whole', 'whole', 'whole', 'gap']);
});
