import { QUIET_INSTRUMENT, writeQuietMarket } from '../support/quiet-market';
import { CommandLoad, inParallel } from './command-load';
import { command, startReplicated, startSingle, type LiveSystem } from './live-system';
import { median, secondsOf, type Measurement, type Workload } from './measurement';

const AT_ONCE = 256;
const WARM_UP_SECONDS = 3;
const RUN_SECONDS = 3;
const RUNS = 3;
const STATE_AFTER = { pause: 'Pause', resume: 'Placing' };

/** A running TWAP that has filled its first slice and waits for its second. */
export const waitingTwap = (id: string) => ({
  id,
  ...QUIET_INSTRUMENT,
  side: 'buy',
  quantity: '100',
  durationSeconds: 7_000,
  algo: { type: 'twap', slices: 2 },
});

export async function measureLoad(label: string, orders: number, load: CommandLoad): Promise<Measurement[]> {
  await load.run(AT_ONCE, WARM_UP_SECONDS);
  const runs = [];
  while (runs.length < RUNS) runs.push(await load.run(AT_ONCE, RUN_SECONDS));
  const alone = await load.run(1, RUN_SECONDS);
  const row = (name: string, value: number, unit: string) => ({
    name: `${label}: ${name}`,
    size: `${orders} orders`,
    value,
    unit,
  });
  return [
    row(`${AT_ONCE} at once`, median(runs.map((run) => run.perSecond)), 'commands/s'),
    row(`${AT_ONCE} at once, p99`, median(runs.map((run) => run.p99Ms)), 'ms'),
    row('one at a time, p50', alone.p50Ms, 'ms'),
    row('one at a time, p99', alone.p99Ms, 'ms'),
  ];
}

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

/** Pause and resume over request-reply, each acknowledged after fsync. */
export async function benchCommands({ seed, scale, directory }: Workload): Promise<Measurement[]> {
  const scenario = await writeQuietMarket(directory);
  const orders = scale === 1 ? AT_ONCE : 20_000;
  const single = await measure('one server', orders, seed, await startSingle(scenario, directory));
  if (scale > 1) return single;
  return [...single, ...(await measure('three replicas', orders, seed, await startReplicated(scenario, directory, 1)))];
}
