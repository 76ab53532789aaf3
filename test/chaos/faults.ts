import { setTimeout as delay } from 'node:timers/promises';
import type { Dice } from '../simulation/dice';
import type { Fleet } from './fleet';

/** Longer than a lease. */
const FREEZE_MS = 2_000;

export interface Target {
  readonly fleet: Fleet;
  readonly dice: Dice;
  /** The index of the server that leads the journal. */
  readonly leader: number;
  /** Resolves when the rest of the cluster has taken over, or has had long enough to. */
  takenOver(): Promise<unknown>;
}

export interface Fault {
  readonly name: string;
  /** How often it comes up in a round. Elections are slow, so those faults are rarer. */
  readonly weight: number;
  /** Does the damage, and repairs it. */
  strike(target: Target): Promise<unknown>;
}

async function freeze(targets: readonly { pid: number | undefined }[], until: () => Promise<unknown>): Promise<void> {
  const pids = targets.flatMap(({ pid }) => pid ?? []);
  for (const pid of pids) process.kill(pid, 'SIGSTOP');
  await until();
  for (const pid of pids) process.kill(pid, 'SIGCONT');
}

async function restart(target: { kill(): Promise<void>; start(): Promise<void> }, after?: () => Promise<unknown>) {
  await target.kill();
  await after?.();
  await target.start();
}

const FAULTS: readonly Fault[] = [
  {
    name: 'SIGKILL of an order node',
    weight: 10,
    strike: ({ fleet, dice, takenOver }) => restart(dice.pick(fleet.orderNodes), takenOver),
  },
  {
    name: 'SIGSTOP of an order node',
    weight: 10,
    strike: ({ fleet, dice, takenOver }) => freeze([dice.pick(fleet.orderNodes)], takenOver),
  },
  { name: 'SIGKILL of the venue', weight: 8, strike: ({ fleet }) => restart(fleet.venue) },
  { name: 'SIGSTOP of the venue', weight: 6, strike: ({ fleet }) => freeze([fleet.venue], () => delay(FREEZE_MS)) },
  { name: 'SIGKILL of the replay', weight: 4, strike: ({ fleet }) => restart(fleet.replay) },
  {
    name: 'SIGKILL of the JetStream leader',
    weight: 3,
    strike: ({ fleet, leader, takenOver }) => restart(fleet.servers[leader]!, takenOver),
  },
  {
    name: 'SIGSTOP of the JetStream leader',
    weight: 2,
    strike: ({ fleet, leader, takenOver }) => freeze([fleet.servers[leader]!], takenOver),
  },
  {
    name: 'partition of the JetStream leader',
    weight: 2,
    async strike({ fleet, leader, takenOver }) {
      fleet.partitions.isolate(leader);
      await takenOver();
      fleet.partitions.heal();
    },
  },
  {
    name: 'SIGKILL of everything',
    weight: 2,
    async strike({ fleet }) {
      await fleet.killAll();
      await Promise.all(fleet.servers.map((server) => server.start()));
      await fleet.startPrograms();
    },
  },
  {
    name: 'SIGSTOP of everything',
    weight: 3,
    strike: ({ fleet }) => freeze([...fleet.programs, ...fleet.servers], () => delay(FREEZE_MS)),
  },
];

/** Rounds of faults. Each round starts with one of every kind, so that a short run has them all. */
export function* faultsInTurn(dice: Dice): Generator<Fault, never> {
  const shuffled = (faults: readonly Fault[]): Fault[] =>
    faults
      .map((fault) => ({ fault, place: dice.next() }))
      .sort((a, b) => a.place - b.place)
      .map(({ fault }) => fault);
  for (;;) {
    yield* shuffled(FAULTS);
    yield* shuffled(FAULTS.flatMap((fault) => Array<Fault>(fault.weight - 1).fill(fault)));
  }
}
