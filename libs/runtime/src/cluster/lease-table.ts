import type { Versioned } from '../records';

export const LEASE_TABLE_KEY = 'leases';

export interface Member {
  readonly name: string;
  readonly roles: readonly string[];
  /** Grows while the member lives. Others time its silence on their own clocks, so no two clocks need agree. */
  readonly beat: number;
}

/** Who should try to own each shard. The journal, not this table, decides who does. */
export interface LeaseTable extends Versioned {
  readonly members: readonly Member[];
  readonly owners: Readonly<Record<string, string>>;
}

export interface ShardSpec {
  readonly id: string;
  readonly role: string;
}

type Owners = LeaseTable['owners'];

function loadOf(name: string, shards: readonly ShardSpec[], owners: Owners, role?: string): number {
  return shards.filter((shard) => owners[shard.id] === name && (role === undefined || shard.role === role)).length;
}

function leastLoaded(
  role: string,
  members: readonly Member[],
  shards: readonly ShardSpec[],
  owners: Owners,
): string | undefined {
  const load = ({ name }: Member): number =>
    loadOf(name, shards, owners, role) * shards.length + loadOf(name, shards, owners);
  return members.filter(({ roles }) => roles.includes(role)).sort((a, b) => load(a) - load(b))[0]?.name;
}

/** Leaves each shard with its living owner, and gives the others to whoever has fewest. */
export function assignShards(members: readonly Member[], shards: readonly ShardSpec[], current: Owners): Owners {
  const isKept = ({ id, role }: ShardSpec): boolean =>
    members.some(({ name, roles }) => name === current[id] && roles.includes(role));
  const owners = Object.fromEntries(shards.filter(isKept).map(({ id }) => [id, current[id]!]));
  for (const { id, role } of shards) {
    const owner = owners[id] ?? leastLoaded(role, members, shards, owners);
    if (owner !== undefined) owners[id] = owner;
  }
  return owners;
}

/** A shard that `name` should hand over, because a peer has at least two fewer of that role. */
export function surplusShard(
  name: string,
  { members, owners }: LeaseTable,
  shards: readonly ShardSpec[],
): string | undefined {
  return shards.findLast(({ id, role }) => {
    if (owners[id] !== name) return false;
    const peer = leastLoaded(role, members, shards, owners) ?? name;
    return loadOf(name, shards, owners, role) - loadOf(peer, shards, owners, role) >= 2;
  })?.id;
}
