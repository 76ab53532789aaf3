import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { writeQuietMarket } from '../support/quiet-market';
import { waitingTwap } from './commands';
import { command, startSingle } from './live-system';

// Steady load for a set time. Each order lives for half a minute, so the number alive stays level.

const ORDERS_PER_SECOND = 10;
const { values } = parseArgs({ options: { minutes: { type: 'string', default: '60' } } });
const durationSeconds = 60 * Number(values.minutes);
const directory = await mkdtemp(join(tmpdir(), 'tranche-soak-'));
const system = await startSingle(await writeQuietMarket(directory, durationSeconds + 120), directory);
let failures = 0;

async function trade(id: string): Promise<void> {
  const order = { ...waitingTwap(id), durationSeconds: 40, algo: { type: 'twap', slices: 4 } };
  await command(system.connection, 'order.submit', order);
  for (const name of ['pause', 'resume', 'get']) await command(system.connection, `order.${name}`, { id });
}

async function report(second: number): Promise<void> {
  const metrics = await (await fetch(`${system.nodes[0]!.httpUrl}/metrics`)).text();
  const mebibytes = (name: string) =>
    (Number(new RegExp(`^${name} (.+)`, 'm').exec(metrics)?.[1]) / 2 ** 20).toFixed(0);
  const memory = `resident ${mebibytes('process_resident_memory_bytes')} MiB, heap ${mebibytes('nodejs_heap_size_used_bytes')} MiB`;
  console.log(`minute ${second / 60}: ${second * ORDERS_PER_SECOND} orders, ${failures} failed; ${memory}`);
}

try {
  const start = performance.now();
  for (let second = 1; second <= durationSeconds; second++) {
    for (let index = 0; index < ORDERS_PER_SECOND; index++) trade(`${second}-${index}`).catch(() => failures++);
    await delay(Math.max(0, start + second * 1_000 - performance.now()));
    if (second % 60 === 0) await report(second);
  }
} finally {
  await system.stop();
  await rm(directory, { recursive: true });
}
