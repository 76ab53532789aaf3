import { InputError, instrumentKey, instrumentName, MINUTE, toIso } from '@tranche/contracts';
import { checkVenues } from '../brokers';
import { DEPLOYMENT_CHANGED, readCluster, readDeployment, writeDeployment, type Deployment } from '../deployment';
import type { ShardStatus } from '../shard-calls';
import { clusterTopology, topologyInUse, type Topology } from '../topology';
import { statusOfMonitoring, statusOfShards, type FeedPorts } from './broadcaster';

export interface Deployed {
  readonly deploymentId: string;
  readonly topology: Topology;
  /** As they were before the change. */
  readonly shards: readonly ShardStatus[];
}

/** Loads settings into a running cluster, unless they contradict what it has stored. */
export async function deploy(
  ports: FeedPorts,
  deployment: Deployment,
  isStopped: () => boolean,
  wallTime = Infinity,
): Promise<Deployed> {
  const cluster = await readCluster(ports.control);
  if (cluster === undefined) throw new InputError('there is no Tranche cluster on these servers: start a node first');
  const topology = topologyInUse(clusterTopology(cluster.shardCount), deployment.setup);
  const shards = [...(await statusOfShards(ports, topology, isStopped)), ...(await statusOfMonitoring(ports))];
  const current = await readDeployment(ports.control, cluster);
  checkInstruments(current, deployment);
  checkVenues(current, deployment);
  checkTime(current, deployment, Math.max(...shards.map(({ time }) => time)), wallTime);
  const deploymentId = await writeDeployment(ports.control, deployment);
  ports.bus.publish(DEPLOYMENT_CHANGED, deploymentId);
  return { deploymentId, topology, shards };
}

const CURE = 'use a new store or cluster';

/** Stored children and positions are counted in an instrument's units. */
const FIXED_FIELDS = ['priceDecimals', 'quantityDecimals', 'contractSize', 'inverse'] as const;

function checkInstruments(current: Deployment, next: Deployment): void {
  const listed = new Map(next.setup.instruments.map((instrument) => [instrumentKey(instrument), instrument]));
  for (const stored of current.setup.instruments) {
    const name = instrumentName(stored);
    const instrument = listed.get(instrumentKey(stored));
    if (!instrument)
      throw new InputError(`the store may hold orders for ${name}, which the scenario lacks: add it, or ${CURE}`);
    const field = FIXED_FIELDS.find((each) => instrument[each] !== stored[each]);
    if (field)
      throw new InputError(`${name} is stored with ${field} ${stored[field]}: set that in the scenario, or ${CURE}`);
  }
}

function checkTime(current: Deployment, { replay }: Deployment, storedTime: number, wallTime: number): void {
  // Time never goes back, so it would stand still until the wall clock caught up. A minute is left for clocks that differ.
  if (replay === undefined && storedTime > wallTime + MINUTE)
    throw new InputError(`the store has reached ${toIso(storedTime)}, which is in the future: ${CURE}`);
  if (replay === undefined || replay.feedId === current.replay?.feedId || replay.startsAt >= storedTime) return;
  throw new InputError(
    `the store has reached ${toIso(storedTime)}, and this data starts before that, at ${toIso(replay.startsAt)}: ${CURE}`,
  );
}
