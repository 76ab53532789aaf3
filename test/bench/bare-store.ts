import { jetstreamManager } from '@nats-io/jetstream';
import type { NatsConnection } from '@nats-io/transport-node';
import { percentile, secondsOf, type Measurement } from './measurement';

const RUN_SECONDS = 3;
const STALL_MS = 2;
const RECORD = Buffer.alloc(900, 'x');

/** The floor under a command's latency: one synced write after another, which no node has a part in. */
export async function bareStore(connection: NatsConnection): Promise<Measurement[]> {
  await (await jetstreamManager(connection)).streams.add({ name: 'BARE', subjects: ['bare'] });
  const latencies: number[] = [];
  for (const endAt = performance.now() + RUN_SECONDS * 1_000; performance.now() < endAt;) {
    latencies.push(1_000 * (await secondsOf(() => connection.request('bare', RECORD, { timeout: 30_000 }))));
  }
  const stalls = latencies.filter((latency) => latency > STALL_MS).length;
  return [
    { name: 'a bare synced write, p50', size: 1, value: percentile(latencies, 0.5), unit: 'ms' },
    { name: `bare synced writes over ${STALL_MS} ms`, size: 1, value: stalls / RUN_SECONDS, unit: 'a second' },
  ];
}
