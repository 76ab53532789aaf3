import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { fromIso, settingsSchema } from '@tranche/contracts';
import { LocalHost, type OrderPage } from '@tranche/engine';
import { TapeWriter } from '@tranche/market';
import { PID_FILE } from '@tranche/nats-server';
import { QUIET_INSTRUMENT, QUIET_START, writeQuietMarket } from '../support/quiet-market';
import { inParallel } from './command-load';
import { waitingTwap } from './commands';
import { command, residentMiB, startSingle, type LiveSystem } from './live-system';
import { medianSecondsOf, percentile, secondsOf, type Measurement, type Workload } from './measurement';

const TICKS = 200_000;
const TAPES = 10;
/** Long enough to take in the polls of resting children, and collections of the whole heap. */
const TIMER_SECONDS = 120;
const BUSY_ORDERS = 100;

/** Half of them wait for their next slice, and half rest a child in the book, on a hundred prices. */
function liveOrder(index: number): object {
  const limitPrice = (99.99 - (index % 200) / 200).toFixed(2);
  return index % 2 === 0
    ? waitingTwap(`order-${index}`)
    : { ...waitingTwap(`order-${index}`), algo: { type: 'direct' }, limitPrice };
}

async function nanosecondsPerTick(orders: number): Promise<number> {
  const settings = settingsSchema.parse({ instruments: [{ ...QUIET_INSTRUMENT, tickSize: '0.01', lotSize: '1' }] });
  const { priceDecimals, quantityDecimals } = settings.instruments[0]!;
  const [cent, lot] = [10 ** (priceDecimals - 2), 10 ** quantityDecimals];
  const startsAt = fromIso(QUIET_START);
  const host = await LocalHost.start({ setup: { ...settings, profiles: [] }, startsAt, onStored() {} });
  let time = startsAt;
  const tapeOf = (ticks: number): Float64Array => {
    const writer = new TapeWriter();
    for (let tick = 0; tick < ticks; tick++) {
      const levels = (best: number, step: number) =>
        Array.from({ length: 10 }, (_, level) => [(best + step * level) * cent, (1e8 + tick) * lot] as const);
      writer.book({ time: ++time, instrument: 0, bids: levels(10_000, -1), asks: levels(10_002, 1) });
    }
    return writer.take();
  };
  host.feed(tapeOf(1));
  for (let index = 0; index < orders; index++) {
    const reply = await host.call('order.submit', liveOrder(index));
    if (!reply.ok) throw new Error(reply.error.message);
  }
  const tapes = Array.from({ length: TAPES }, () => tapeOf(TICKS));
  return ((await medianSecondsOf(() => host.feed(tapes.shift()!), TAPES)) / TICKS) * 1e9;
}

/**
 * How late each slice of a few busy orders reaches a subscriber, against the promptest of those that follow it.
 * A replay does not make up for a long stall, so its clock slips, and that is given apart.
 */
async function timerLatenessMs({ connection }: LiveSystem): Promise<{ lateness: number[]; slip: number }> {
  const offsets: number[] = [];
  const subscription = connection.subscribe('tranche.events.child.*', {
    callback(_error, message) {
      const { child } = message.json<{ child: { id: string; status: string; sentAt: string } }>();
      const isTimed = child.id.startsWith('timer-') && !child.id.endsWith('_1') && child.status === 'working';
      if (isTimed) offsets.push(performance.now() - fromIso(child.sentAt) / 1_000);
    },
  });
  // Spread over a second, so that their slices meet every stall.
  const start = performance.now();
  for (let index = 0; index < BUSY_ORDERS; index++) {
    await delay(Math.max(0, start + (1_000 * index) / BUSY_ORDERS - performance.now()));
    const busy = {
      quantity: String(TIMER_SECONDS),
      durationSeconds: TIMER_SECONDS,
      algo: { type: 'twap', slices: TIMER_SECONDS },
    };
    await command(connection, 'order.submit', { ...waitingTwap(`timer-${index}`), ...busy });
  }
  await delay(TIMER_SECONDS * 1_000);
  subscription.unsubscribe();
  const promptestAtEnd = Math.min(...offsets.slice(-BUSY_ORDERS));
  let promptest = promptestAtEnd;
  const lateness = offsets.toReversed().map((offset) => offset - (promptest = Math.min(promptest, offset)));
  return { lateness, slip: promptestAtEnd - promptest };
}

async function untilEntriesCatchUp({ connection }: LiveSystem): Promise<void> {
  const behind = async (): Promise<boolean> => {
    const { shards } = (await connection.request('tranche.status')).json<{ shards: { entryLagMs?: number }[] }>();
    return shards.some(({ entryLagMs = Infinity }) => entryLagMs > 1_000);
  };
  while (await behind()) await delay(500);
}

async function listAll({ connection }: LiveSystem, atLeast: number): Promise<void> {
  let count = 0;
  let after: string | undefined;
  do {
    const page = await command<OrderPage>(connection, 'order.list', { limit: 500, after });
    count += page.orders.length;
    after = page.next;
  } while (after !== undefined);
  if (count < atLeast) throw new Error(`the list had ${count} orders of ${atLeast}`);
}

/** What idle orders cost: for each tick, in memory, in timers' delay, and at a restart. */
export async function benchLiveOrders({ scale, directory }: Workload): Promise<Measurement[]> {
  const orders = scale === 1 ? 1_000 : 100_000;
  const rows: Measurement[] = [];
  const add = (name: string, value: number, unit: string) => rows.push({ name, size: `${orders} orders`, value, unit });
  const scenario = await writeQuietMarket(directory);
  const serverPid = (): number => Number(readFileSync(join(directory, 'store', PID_FILE), 'utf8'));
  let system = await startSingle(scenario, directory);
  try {
    const submit = (index: number) => command(system.connection, 'order.submit', liveOrder(index));
    add('submits', orders / (await secondsOf(() => inParallel(orders, 256, submit))), 'orders/s');
    await untilEntriesCatchUp(system);
    const { lateness, slip } = await timerLatenessMs(system);
    add('timers late, p99', percentile(lateness, 0.99), 'ms');
    add('timers late, worst', percentile(lateness, 1), 'ms');
    add("slip of the replay's clock", slip, 'ms');
    add('memory of the node', residentMiB(system.nodes[0]!.process.pid), 'MiB');
    add('memory of the NATS server', residentMiB(serverPid()), 'MiB');
    add('listing them all, 500 a page', await secondsOf(() => listAll(system, orders)), 's');
    process.kill(serverPid(), 'SIGKILL');
    await system.nodes[0]!.stop('SIGKILL');
    await system.stop();
    add('restart after SIGKILL', await secondsOf(async () => (system = await startSingle(scenario, directory))), 's');
    await command(system.connection, 'order.pause', { id: 'order-0' });
  } finally {
    await system.stop();
  }
  add('cost of a tick', await nanosecondsPerTick(orders), 'ns');
  return rows;
}
