import { join } from 'node:path';
import { connect } from '@nats-io/transport-node';
import { startNatsServer } from '@tranche/nats-server';
import { QUIET_INSTRUMENT, writeQuietMarket } from '../support/quiet-market';
import { silentLog } from '../support/servers';
import { bareStore } from './bare-store';
import { AT_ONCE, CommandLoad, inParallel, measureLoad, STATE_AFTER } from './command-load';
import { command, startReplicated, startSingle, type LiveSystem } from './live-system';
import { secondsOf, type Measurement, type Workload } from './measurement';
import { restateBeside } from './peers/restate';

/** A running TWAP that has filled its first slice and waits for its second. */
export const waitingTwap = (id: string) => ({
  id,
  ...QUIET_INSTRUMENT,
  side: 'buy',
  quantity: '100',
  durationSeconds: 7_000,
  algo: { type: 'twap', slices: 2 },
});

async function measure(label: string, orders: number, seed: number, system: LiveSystem): Promise<Measurement[]> {
  const { connection } = system;
  const idOf = (order: number): string => `${seed}-${order}`;
  try {
    const submit = (order: number) => command(connection, 'order.submit', waitingTwap(idOf(order)));
    const submitSeconds = await secondsOf(() => inParallel(orders, AT_ONCE, submit));
    const load = new CommandLoad(orders, async (name, order) => {
      const { state } = (await command(connection, `order.${name}`, { id: idOf(order) })).order;
      if (state !== STATE_AFTER[name]) throw new Error(`${name} left an order in ${state}`);
    });
    const submits = {
      name: `${label}: submit`,
      size: `${orders} orders`,
      value: orders / submitSeconds,
      unit: 'orders/s',
    };
    return [...(await measureLoad(label, orders, load)), submits];
  } finally {
    await system.stop();
  }
}

async function measureFloor(directory: string): Promise<Measurement[]> {
  const server = await startNatsServer({ store: join(directory, 'bare'), port: 0, log: silentLog });
  const connection = await connect({ servers: server.url, noAsyncTraces: true });
  return bareStore(connection).finally(() => connection.close().then(() => server.stop()));
}

/** Pause and resume over request-reply, each acknowledged after fsync. */
export async function benchCommands({ seed, scale, directory }: Workload): Promise<Measurement[]> {
  const scenario = await writeQuietMarket(directory);
  const orders = scale === 1 ? AT_ONCE : 20_000;
  const single = await measure('one server', orders, seed, await startSingle(scenario, directory));
  if (scale > 1) return single;
  const floor = await measureFloor(directory);
  const peer = await restateBeside(single, directory);
  const replicated = await measure('three replicas', orders, seed, await startReplicated(scenario, directory, 1));
  return [...single, ...floor, ...peer, ...replicated];
}
