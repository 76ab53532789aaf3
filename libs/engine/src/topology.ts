import { hashText, VENUE_KIND } from '@tranche/contracts';
import { GUARD_KIND } from '@tranche/risk';
import { keyOf, kindOf, type Address, type ShardSpec } from '@tranche/runtime';

export const ROLES = ['orders', 'venue'] as const;
export type Role = (typeof ROLES)[number];

/** More shards spread better over nodes, and make smaller batches. */
export const DEFAULT_SHARD_COUNT = 4;

/** Where each actor lives. Stored data depends on it. */
export interface Topology {
  readonly shards: readonly ShardSpec[];
  shardOf(address: Address): string;
}

function roleOf(kind: string): Role {
  return kind === VENUE_KIND ? 'venue' : 'orders';
}

export function clusterTopology(shardCount: number): Topology {
  const idOf = (role: Role, index: number): string => `${role}-${index}`;
  return {
    shards: ROLES.flatMap((role) =>
      Array.from({ length: shardCount }, (_, index) => ({ id: idOf(role, index), role })),
    ),
    shardOf(address) {
      const kind = kindOf(address);
      return kind === GUARD_KIND ? keyOf(address) : idOf(roleOf(kind), hashText(keyOf(address)) % shardCount);
    },
  };
}

export const LOCAL_SHARD = 'local';

/** One shard for everything, so that a message takes no time and a backtest's events have one order. */
export const LOCAL_TOPOLOGY: Topology = { shards: [{ id: LOCAL_SHARD, role: 'orders' }], shardOf: () => LOCAL_SHARD };
