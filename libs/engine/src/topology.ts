import { hashText, VENUE_KIND, type Setup } from '@tranche/contracts';
import { FACTORS_KIND, SERIES_KIND } from '@tranche/factors';
import { FLOW_KIND, QUOTES_KIND } from '@tranche/monitoring';
import { GUARD_KIND } from '@tranche/risk';
import { keyOf, kindOf, type Address, type ShardSpec } from '@tranche/runtime';
import { SIGNAL_KIND } from '@tranche/signals';

export const ROLES = ['orders', 'venue', 'factors', 'monitoring'] as const;
export type Role = (typeof ROLES)[number];

/** More shards spread better over nodes, and make smaller batches. */
export const DEFAULT_SHARD_COUNT = 4;

/** There is only one, so that a batch of quotes or orders is stored whole or not at all. */
export const MONITORING_SHARD = 'monitoring-0';

/** Where each actor lives. Stored data depends on it. */
export interface Topology {
  readonly shards: readonly ShardSpec[];
  shardOf(address: Address): string;
}

/** Every shard has its own actor of these kinds, whose key is the shard's id. */
const PER_SHARD_KINDS = new Set([GUARD_KIND, FACTORS_KIND, SERIES_KIND]);

function roleOf(kind: string): Role {
  return kind === VENUE_KIND ? 'venue' : kind === SIGNAL_KIND ? 'factors' : 'orders';
}

export function clusterTopology(shardCount: number): Topology {
  const idOf = (role: Role, index: number): string => `${role}-${index}`;
  return {
    shards: ROLES.flatMap((role) =>
      Array.from({ length: role === 'monitoring' ? 1 : shardCount }, (_, index) => ({ id: idOf(role, index), role })),
    ),
    shardOf(address) {
      const kind = kindOf(address);
      if (kind === QUOTES_KIND || kind === FLOW_KIND) return MONITORING_SHARD;
      return PER_SHARD_KINDS.has(kind) ? keyOf(address) : idOf(roleOf(kind), hashText(keyOf(address)) % shardCount);
    },
  };
}

/** The shards that orders pass through. */
export function tradingShards({ shards }: Topology): readonly ShardSpec[] {
  return shards.filter(({ role }) => role === 'orders' || role === 'venue');
}

/** A scenario without factors needs no node with that role, and monitoring counts only while a node runs it. */
export function topologyInUse(topology: Topology, setup: Setup, isMonitored = false): Topology {
  const isUsed = ({ role }: ShardSpec): boolean =>
    role === 'monitoring' ? isMonitored : role !== 'factors' || setup.factors !== undefined;
  return { ...topology, shards: topology.shards.filter(isUsed) };
}

export const LOCAL_SHARD = 'local';

/** One shard for everything, so that a message takes no time and a backtest's events have one order. */
export const LOCAL_TOPOLOGY: Topology = { shards: [{ id: LOCAL_SHARD, role: 'orders' }], shardOf: () => LOCAL_SHARD };
