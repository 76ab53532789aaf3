import { setTimeout as delay } from 'node:timers/promises';
import { PAST_LIMITS } from '../support/past-limits';
import { writeQuietMarket } from '../support/quiet-market';
import { waitingTwap } from './commands';
import { command, residentMiB, startSingle, type LiveSystem } from './live-system';
import { medianSecondsOf, secondsOf, type Measurement, type Workload } from './measurement';

const FLOOD_SECONDS = 5;
const WAVES_PER_SECOND = 20;
const LAST_ANSWERS_MS = 5_000;

async function refusals({ connection }: LiveSystem): Promise<Measurement[]> {
  const rows: Measurement[] = [];
  for (const [limit, operation, body, words] of PAST_LIMITS) {
    const seconds = await medianSecondsOf(async () => {
      const reply = (await connection.request(`tranche.${operation}`, body, { timeout: 30_000 })).string();
      if (!reply.includes('invalid_request') || !reply.includes(words)) throw new Error(`${limit}: ${reply}`);
    }, 9);
    rows.push({ name: `refusal: ${limit}`, size: `${body.length} bytes`, value: seconds * 1_000, unit: 'ms' });
  }
  return rows;
}

/** Submits come at a set rate, whatever the answers, and a trader terminates an order in the midst of them. */
async function flood({ connection, nodes }: LiveSystem, perSecond: number): Promise<Measurement[]> {
  const sentAt: number[] = [];
  const counts = { ok: 0, overloaded: 0 };
  let slowestRefusalMs = 0;
  let peakMiB = 0;
  connection.subscribe('_INBOX.flood.*', {
    callback(_error, message) {
      const { ok, error } = message.json<{ ok: boolean; error?: { code: string } }>();
      if (ok) counts.ok++;
      if (error?.code !== 'overloaded') return;
      counts.overloaded++;
      const waitedMs = performance.now() - sentAt[Number(message.subject.split('.')[2])]!;
      slowestRefusalMs = Math.max(slowestRefusalMs, waitedMs);
    },
  });
  async function send(): Promise<void> {
    const start = performance.now();
    for (let wave = 1; wave <= FLOOD_SECONDS * WAVES_PER_SECOND; wave++) {
      while (sentAt.length < (wave * perSecond) / WAVES_PER_SECOND) {
        const index = sentAt.push(performance.now()) - 1;
        const body = JSON.stringify(waitingTwap(`flood-${index}`));
        connection.publish('tranche.order.submit', body, { reply: `_INBOX.flood.${index}` });
      }
      if (wave % WAVES_PER_SECOND === 0) peakMiB = Math.max(peakMiB, residentMiB(nodes[0]!.process.pid));
      await delay(Math.max(0, start + (wave * 1_000) / WAVES_PER_SECOND - performance.now()));
    }
  }
  await command(connection, 'order.submit', waitingTwap('running'));
  const terminate = () => secondsOf(() => command(connection, 'order.terminate', { id: 'running' }));
  const [, terminateSeconds] = await Promise.all([send(), delay(FLOOD_SECONDS * 800).then(terminate)]);
  await delay(LAST_ANSWERS_MS);
  const size = `${perSecond} submits/s`;
  const row = (name: string, value: number, unit: string) => ({ name: `flood: ${name}`, size, value, unit });
  return [
    row('stored', counts.ok, 'orders'),
    row('refused as overloaded', counts.overloaded, 'orders'),
    row('outcome unknown, or unanswered', sentAt.length - counts.ok - counts.overloaded, 'orders'),
    row('slowest refusal', slowestRefusalMs, 'ms'),
    row('a terminate meanwhile', terminateSeconds * 1_000, 'ms'),
    row('peak memory of the node', peakMiB, 'MiB'),
  ];
}

/** How quickly, and at what cost, a node turns away what is past its limits. */
export async function benchLimits({ scale, directory }: Workload): Promise<Measurement[]> {
  const system = await startSingle(await writeQuietMarket(directory), directory);
  try {
    return [...(scale === 1 ? await refusals(system) : []), ...(await flood(system, 3_000 * scale))];
  } finally {
    await system.stop();
  }
}
