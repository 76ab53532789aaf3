import { setTimeout as delay } from 'node:timers/promises';
import { jetstreamManager } from '@nats-io/jetstream';
import type { NatsConnection } from '@nats-io/transport-node';
import { JOURNAL_STREAM } from '@tranche/jetstream';
import { startService } from '../support/processes';
import { writeQuietMarket } from '../support/quiet-market';
import { inParallel } from './command-load';
import { waitingTwap } from './commands';
import { command, startReplicated } from './live-system';
import { median, type Measurement, type Workload } from './measurement';

const ROUNDS = 5;
/** Enough to reach every shard. */
const PROBED_ORDERS = 16;
const PROBE_TIMEOUT_MS = 500;
const SETTLE_MS = 3_000;
const CALM_MS = 4_000;

/** The longest that any probed order went without an answer, from just before the fault until all is calm again. */
async function longestSilence(connection: NatsConnection, fault: () => Promise<unknown>): Promise<number> {
  let longest = 0;
  let troubleAt = Infinity;
  const probe = async (order: number): Promise<void> => {
    for (let answeredAt = performance.now(); answeredAt < troubleAt + CALM_MS; await delay(20)) {
      const ok = await command(connection, 'order.get', { id: `order-${order}` }, PROBE_TIMEOUT_MS).then(
        Boolean,
        () => false,
      );
      if (!ok) continue;
      const silence = performance.now() - answeredAt;
      answeredAt = performance.now();
      longest = Math.max(longest, silence);
      if (silence > PROBE_TIMEOUT_MS && troubleAt !== Infinity) troubleAt = answeredAt;
    }
  };
  const probing = inParallel(PROBED_ORDERS, PROBED_ORDERS, probe);
  await fault();
  troubleAt = performance.now();
  await probing;
  return longest / 1_000;
}

/** How long orders go unanswered on three servers and two nodes. Even a read waits for a fenced write. */
export async function benchFailover({ scale, directory }: Workload): Promise<Measurement[]> {
  const orders = 1_000 * scale;
  const system = await startReplicated(await writeQuietMarket(directory), directory, 2);
  const { connection, nodes, cluster, urls } = system;

  const replaceNode = (signal: NodeJS.Signals) => async (): Promise<number> => {
    const silence = await longestSilence(connection, () => nodes.shift()!.stop(signal));
    nodes.push(await startService(['node', '--servers', urls]));
    return silence;
  };
  async function killLeader(): Promise<number> {
    const leader = (await (await jetstreamManager(connection)).streams.info(JOURNAL_STREAM)).cluster?.leader;
    const member = cluster.members.find(({ name }) => name === leader)!;
    const silence = await longestSilence(connection, () => member.kill());
    await member.start();
    return silence;
  }

  try {
    await inParallel(orders, 256, (order) => command(connection, 'order.submit', waitingTwap(`order-${order}`)));
    const faults = {
      'SIGTERM of a node': replaceNode('SIGTERM'),
      'SIGKILL of a node': replaceNode('SIGKILL'),
      'SIGKILL of the journal leader': killLeader,
    };
    const measurements: Measurement[] = [];
    for (const [name, fault] of Object.entries(faults)) {
      const silences: number[] = [];
      while (silences.length < ROUNDS) silences.push(await delay(SETTLE_MS).then(fault));
      const note = `worst of ${ROUNDS}: ${Math.max(...silences).toFixed(2)} s`;
      measurements.push({
        name: `unanswered after ${name}`,
        size: `${orders} orders`,
        value: median(silences),
        unit: 's',
        note,
      });
    }
    return measurements;
  } finally {
    await system.stop();
  }
}
