import { SECOND } from '@tranche/contracts';
import { clusterTopology, type OperationName } from '@tranche/engine';
import { sleep } from '@tranche/runtime';
import { audit, type Verdict } from '../audit/audit';
import type { Evidence, JournalItem } from '../audit/evidence';
import { Cluster } from './cluster';
import { Dice } from './dice';
import { MAX_LATE_MS, REFUSED_PREFIX } from './faulty-ports';
import { MISHAPS } from './mishaps';
import { PORTFOLIOS, randomPlan } from './random-plan';
import { Trader } from './trader';
import { NO_FAULTS, World, type FaultRates } from './world';

/** Market seconds for each virtual one. */
const SPEED = 4;
/** Once it has healed, the run only waits for windows to end. */
const HEALED_SPEED = 40;
const FAULTY_MS = 6_000;
const MAX_HEALING_MS = 30_000;
/** For the last receipts and entries. */
const SETTLE_MS = 1_200;
/** It tries for long enough to be paused by its rejects. */
const PERSISTENT = {
  durationSeconds: 18,
  algo: { type: 'twap', slices: 2, intervalSeconds: { min: 1, max: 1 }, repriceSeconds: 1 },
};

export interface SimulationOptions {
  /** `messages` leaves the store and the processes alone, and has room for more orders. */
  readonly faults: 'all' | 'messages';
  readonly onTrace?: (line: string) => void;
}

export interface Simulation extends Verdict {
  readonly evidence: Evidence;
}

/** Runs a cluster under faults, heals it, waits for it to come to rest, and audits what it stored. */
export async function simulate(seed: number, { faults, onTrace }: SimulationOptions): Promise<Simulation> {
  const dice = new Dice(seed);
  const plan = randomPlan(dice.fork(), faults === 'all' && dice.chance(0.3));
  const world = new World(dice.fork(), onTrace);
  const { clock } = world;
  const cluster = new Cluster(world, plan);
  plan.roles.forEach((_, seat) => cluster.startNode(seat));
  cluster.startFeed(SPEED);
  await runUntil(world, () => cluster.time > 0);

  const healsAt = clock.now() + FAULTY_MS;
  world.rates = randomRates(dice, faults);
  const trader = new Trader(
    {
      call: (operation, body) => cluster.call(operation as OperationName, body),
      sleep: (delayMs) => sleep(clock, delayMs),
      now: () => clock.now(),
      marketTime: () => cluster.time,
    },
    { portfolios: PORTFOLIOS, stretch: 1, thinkMs: 600 },
  );
  const trading = trade(world, trader, dice.fork(), faults === 'all' ? 6 : 12);
  if (faults === 'all') scheduleMishaps(cluster, dice.fork());
  await clock.runFor(FAULTY_MS);

  world.trace('healed');
  world.rates = NO_FAULTS;
  cluster.startFeed(HEALED_SPEED);
  await runUntil(world, () => clock.now() >= healsAt + MAX_LATE_MS - SETTLE_MS, trading);
  // Time has done its part, and frames are most of the cost of a run.
  cluster.feed!.kill();
  await clock.runFor(SETTLE_MS);
  await runUntil(world, () => true, trader.showPortfolios());
  await clock.runFor(SETTLE_MS);

  const evidence: Evidence = {
    ...plan,
    feedLag: faults === 'all' ? 8 * SECOND : 0,
    journal: await journalOf(world, plan.shardCount),
    entries: new Map([...world.entries.revisions].map(([id, all]) => [id, all.map(({ value }) => value as never)])),
    exchanges: trader.exchanges,
  };
  const { findings, tally } = await audit(evidence);
  const errors = world.errors.map((message) => ({ rule: 'error' as const, message }));
  return { evidence, findings: [...errors, ...findings], tally: { ...tally, ...world.injected } };
}

function randomRates(dice: Dice, faults: SimulationOptions['faults']): FaultRates {
  const rate = (): number => dice.pick([0, 0.01, 0.05, 0.15]);
  const messages = { ...NO_FAULTS, lost: rate(), repeated: rate(), late: rate() };
  return faults === 'all' ? { ...messages, unknownOutcome: rate() / 3, staleRead: rate() } : messages;
}

function trade({ clock }: World, trader: Trader, dice: Dice, orders: number): Promise<unknown> {
  const later = (work: () => Promise<void>) => sleep(clock, dice.int(0, FAULTY_MS * 0.6)).then(work);
  const work = Array.from({ length: orders }, (_, index) => {
    const own = dice.fork();
    if (dice.chance(0.05)) return later(() => trader.work(own, `${REFUSED_PREFIX}${index}`, PERSISTENT));
    return later(() => trader.work(own, `O${index}`));
  });
  const [scope, holdMs] = [dice.pick([...PORTFOLIOS, undefined]), dice.int(0, 1_000)];
  return Promise.all([...work, dice.chance(0.3) && later(() => trader.killAndLift(scope, holdMs))]);
}

function scheduleMishaps(cluster: Cluster, dice: Dice): void {
  const { world } = cluster;
  for (let left = dice.int(1, 4); left > 0; left--) {
    const [name, seat] = [dice.pick(Object.keys(MISHAPS)), dice.int(0, cluster.seats.length - 1)];
    const startsInMs = dice.int(0, FAULTY_MS - 1_000);
    const lastsMs = Math.min(dice.pick([dice.int(10, 400), dice.int(1_500, 3_000)]), FAULTY_MS - startsInMs - 1);
    world.clock.after(startsInMs, () => {
      world.count(name);
      world.trace(`fault: ${name} (seat ${seat}) for ${lastsMs} ms`);
      world.clock.after(lastsMs, MISHAPS[name]!(cluster, seat, SPEED));
    });
  }
}

/** Gives up after a while: the audit then names what is stuck. */
async function runUntil({ clock }: World, isReached: () => boolean, work: Promise<unknown> = Promise.resolve()) {
  let isDone = false;
  void work.then(() => (isDone = true));
  const giveUpAt = clock.now() + MAX_HEALING_MS;
  while (!(isDone && isReached()) && clock.now() < giveUpAt) await clock.runFor(50);
}

async function journalOf({ journal }: World, shardCount: number): Promise<JournalItem[]> {
  const items: JournalItem[] = [];
  for (const { id: shard } of clusterTopology(shardCount).shards)
    for await (const stored of journal.read(shard, 0, Infinity)) items.push({ shard, ...stored });
  return items.sort((a, b) => a.position - b.position);
}
