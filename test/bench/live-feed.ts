import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { connect } from '@nats-io/transport-node';
import { INTERNAL_PREFIX } from '@tranche/jetstream';
import { startNatsServer } from '@tranche/nats-server';
import { ETH, hasCcxt, LocalExchange } from '../support/local-exchange';
import { startService } from '../support/processes';
import { silentLog } from '../support/servers';
import { command, startSingle, type LiveSystem } from './live-system';
import { percentile, type Benchmark } from './measurement';

const WARM_UP = 50;
const SAMPLES = 200;
/** Long enough for the last order's own writes to end. */
const SETTLE_MS = 20;
const TRADE_EVERY_MS = 10;

/** One server with fsync on, a node, and the feed in a process of its own. */
async function startApart(scenario: string, directory: string): Promise<Pick<LiveSystem, 'connection' | 'stop'>> {
  const server = await startNatsServer({ store: join(directory, 'apart'), port: 0, log: silentLog });
  const node = await startService(['node', '--servers', server.url]);
  const feed = await startService(['feed', scenario, '--servers', server.url]);
  const connection = await connect({ servers: server.url });
  async function stop(): Promise<void> {
    await connection.close();
    for (const part of [feed, node, server]) await part.stop();
  }
  return { connection, stop };
}

/**
 * An order waits for an ask. The clock runs from the exchange's sending one until the stored child is seen on NATS on
 * its way to the venue.
 */
async function latencies(start: typeof startApart, directory: string, tradesPerTick: number): Promise<number[]> {
  const exchange = await LocalExchange.start({ lastUpdateId: 1, bids: [['2000', '1000']], asks: [] });
  const { connection, stop } = await start(await exchange.writeScenario(directory), directory);
  let [updates, trades] = [1, 0];
  const ask = (size: string): void =>
    exchange.send({ e: 'depthUpdate', U: ++updates, u: updates, b: [], a: [['2000.01', size]] });
  const background = setInterval(() => {
    for (let count = 0; count < tradesPerTick; count++)
      exchange.send({ e: 'trade', t: ++trades, p: '2000', q: '1', m: true });
  }, TRADE_EVERY_MS);
  let onLetter: (text: string) => void = () => undefined;
  connection.subscribe(`${INTERNAL_PREFIX}.shard.*.mail`, { callback: (_, message) => onLetter(message.string()) });
  const times: number[] = [];
  try {
    for (let attempt = 0; times.length < WARM_UP + SAMPLES; attempt++) {
      if (attempt > 2 * (WARM_UP + SAMPLES)) throw new Error('orders do not wait for the book');
      const id = `order-${attempt}`;
      await command(connection, 'order.submit', {
        ...ETH,
        id,
        side: 'buy',
        quantity: '1',
        limitPrice: '2001',
        durationSeconds: 60,
        algo: { type: 'direct' },
      });
      // On a busy machine an order can still meet the ask that was meant for the last one.
      const { order } = await command(connection, 'order.get', { id });
      if (!(order as { waitingFor?: string }).waitingFor?.includes('one-sided')) continue;
      await delay(SETTLE_MS);
      let seenAt = NaN;
      onLetter = (text) => void (Number.isNaN(seenAt) && text.includes(`"${id}_1"`) && (seenAt = performance.now()));
      const sentAt = performance.now();
      ask('1000');
      do await delay(SETTLE_MS);
      while ((await command(connection, 'order.get', { id })).order.state === 'Placing');
      if (Number.isNaN(seenAt)) throw new Error(`${id} did not send its child in answer to the book`);
      times.push(seenAt - sentAt);
      ask('0');
      await delay(SETTLE_MS);
    }
  } finally {
    clearInterval(background);
    await stop();
    await exchange.stop();
  }
  return times.slice(WARM_UP);
}

export const benchLiveFeed: Benchmark = async ({ scale, directory }) => {
  const size = `${(1_000 / TRADE_EVERY_MS) * scale} trades/s`;
  const measurements = [];
  for (const [layout, start] of [
    ['up', startSingle],
    ['node and feed', startApart],
  ] as const) {
    const times = hasCcxt ? await latencies(start, directory, scale) : [];
    const note = hasCcxt ? 'with ccxt, and an fsync' : 'run "npm run add-ccxt"';
    for (const [label, share] of [
      ['p50', 0.5],
      ['p99', 0.99],
    ] as const)
      measurements.push({
        name: `market message to child, ${layout}, ${label}`,
        size,
        value: percentile(times, share),
        unit: 'ms',
        note,
      });
  }
  return measurements;
};
