import { setTimeout as delay } from 'node:timers/promises';
import { MINUTE, SECOND } from '@tranche/contracts';
import type { ClusterStatus } from '@tranche/engine';
import { audit, type Verdict } from '../audit/audit';
import type { Finding } from '../audit/evidence';
import { Dice } from '../simulation/dice';
import { Client } from './client';
import { faultsInTurn, type Fault } from './faults';
import { Fleet } from './fleet';
import { Load } from './load';
import { writeScenario } from './scenario';
import { readJournal, settledLeader, watchEntries } from './stored';

/** A fault is repaired after this, even if the rest of the cluster has not taken over. */
const MAX_TAKE_OVER_MS = 15_000;
const MAX_RECOVERY_MS = 90_000;
const MAX_FINISH_MS = 240_000;
const FINISHING_SPEED = '10';
const SETTLE_MS = 3_000;
const CALM_MS = 250;

export interface ChaosOptions {
  readonly faults: number;
  readonly minutes: number;
  readonly orders: number;
  readonly seed: number;
}

export interface Recovery {
  readonly fault: string;
  readonly running: number;
  /** From the fault until an order on every shard answered, and until the market moved again. */
  readonly answeredMs: number;
  readonly tradingMs: number;
}

const within = (limitMs: number, work: Promise<unknown>): Promise<boolean> =>
  Promise.race([work.then(() => true), delay(limitMs, false)]);

/** Strikes one fault after another under load, lets every order run out, and audits what the servers hold. */
export async function runChaos(
  folder: string,
  options: ChaosOptions,
  onRecovery: (recovery: Recovery) => void,
): Promise<Verdict> {
  const dice = new Dice(options.seed);
  const scenario = await writeScenario(folder, dice.fork(), (options.minutes + 10) * MINUTE, options.orders);
  const fleet = await Fleet.start(folder, scenario.path);
  const client = await Client.connect(fleet.urls);
  const readEntries = await watchEntries(client.connections[0]!);
  await marketMoves(client);
  const load = new Load(client, dice.fork(), options.orders);
  await load.start();

  const stuck: Finding[] = [];
  const endsAt = client.now() + options.minutes * 60_000;
  const faults = faultsInTurn(dice.fork());
  for (let count = 0; count < options.faults && client.now() < endsAt && stuck.length === 0; count++) {
    const fault = faults.next().value;
    if (!(await within(MAX_RECOVERY_MS, strike(fault, { fleet, client, load, dice }).then(onRecovery))))
      stuck.push({ rule: 'stuck', message: `the cluster did not recover from ${fault.name}` });
  }

  if (stuck.length === 0) {
    const finished = load.finish();
    await fleet.replay.kill('SIGTERM');
    await fleet.replay.start('--speed', FINISHING_SPEED);
    // What has not finished by then, the audit names.
    await within(MAX_FINISH_MS, finished);
    await delay(SETTLE_MS);
    await within(MAX_RECOVERY_MS, load.trader.showPortfolios());
  }
  await Promise.all(fleet.programs.map((program) => program.kill()));
  const { findings, tally } = await audit({
    ...scenario,
    feedLag: 3 * SECOND,
    exchanges: load.trader.exchanges,
    entries: await readEntries(),
    journal: readJournal(client.connections[0]!),
  });
  await fleet.killAll();
  return { findings: [...stuck, ...fleet.findings, ...findings], tally };
}

async function strike(fault: Fault, run: { fleet: Fleet; client: Client; load: Load; dice: Dice }): Promise<Recovery> {
  const { fleet, client, load, dice } = run;
  await shardsAreShared(client, fleet);
  const leaderName = await settledLeader(client);
  const leader = fleet.servers.findIndex(({ name }) => name === leaderName);
  const { running } = load;
  const startedAt = client.now();
  const timed = (work: Promise<void>) => work.then(() => client.now() - startedAt);
  // The probes start in the next turn of the event loop, so after the signal.
  const answered = timed(delay(0).then(() => load.ordersAnswer()));
  const repaired = fault.strike({ fleet, dice, leader, takenOver: () => within(MAX_TAKE_OVER_MS, answered) });
  const [answeredMs] = await Promise.all([answered, repaired]);
  return { fault: fault.name, running, answeredMs, tradingMs: await timed(marketMoves(client)) };
}

/** Or the next fault could strike a node that has no shard, and prove nothing. */
async function shardsAreShared(client: Client, { orderNodes }: Fleet): Promise<void> {
  for (;;) {
    await delay(CALM_MS);
    const { shards = [] } = (await client.request<Partial<ClusterStatus>>('tranche.status', {}, 1_500)) ?? {};
    const hasShard = ({ name }: { name: string }) => shards.some(({ owner }) => owner === name);
    if (orderNodes.every(hasShard) && shards.every(({ answering }) => answering)) return;
  }
}

/** The replay publishes a book only when every shard, the venue's included, has taken it. */
async function marketMoves(client: Client): Promise<void> {
  for (const since = client.now(); client.lastBookAt <= since;) await delay(10);
}
