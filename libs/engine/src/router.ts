import { LEASE_TABLE_KEY, NoListener, sleep, type LeaseTable, type Outcome, type Ports } from '@tranche/runtime';
import { callTopic, type CallShard, type ShardCall } from './shard-calls';
import type { TradingShard } from './trading-shard';

const RETRY_MS = 20;
/** Calls that wait for a shard to get an owner must not take the time that its recovery needs. */
const MAX_PARKED = 2_000;
const RETRIES_PER_MS = 4;
/** Long enough for a take-over, and short of the five seconds that NATS clients usually wait. */
const COMMAND_PATIENCE_MS = 4_500;

/** Where shards run, as far as the caller knows. */
export interface Directory {
  here?(shard: string): TradingShard | undefined;
  ownerOf(shard: string): string | undefined;
  /** Called after a call that found no owner. */
  refresh?(): Promise<void>;
}

/** For a process that is not a member, and so is not told when leases change. */
export function storedDirectory({ control }: Pick<Ports, 'control'>): Directory {
  let owners: LeaseTable['owners'] = {};
  let reading: Promise<void> | undefined;
  const read = async (): Promise<void> => {
    // A store that does not answer is asked again after the next failed call.
    owners = (await control.get<LeaseTable>(LEASE_TABLE_KEY).catch(() => undefined))?.value.owners ?? owners;
    reading = undefined;
  };
  return { ownerOf: (shard) => owners[shard], refresh: () => (reading ??= read()) };
}

/** Calls a shard at its owner. It asks again only while it is sure that nobody has run the call. */
export function shardRouter(
  { bus, clock }: Pick<Ports, 'bus' | 'clock'>,
  directory: Directory,
  patienceMs = COMMAND_PATIENCE_MS,
): CallShard {
  let parked = 0;

  async function remote<Body>(shard: string, call: ShardCall, timeoutMs: number): Promise<Outcome<Body>> {
    const owner = directory.ownerOf(shard);
    if (owner === undefined) return { kind: 'moved' };
    try {
      return await bus.request<Outcome<Body>>(callTopic(owner, shard), call, timeoutMs);
    } catch (error) {
      if (error instanceof NoListener) return { kind: 'moved' };
      return { kind: 'unknown', reason: `shard ${shard} did not answer` };
    }
  }

  return async <Body>(shard: string, call: ShardCall) => {
    const giveUpAt = clock.now() + patienceMs;
    for (let leftMs = patienceMs; leftMs > 0; leftMs = giveUpAt - clock.now()) {
      const local = directory.here?.(shard);
      const outcome = await (local ? local.call<Body>(call) : remote<Body>(shard, call, leftMs));
      if (outcome.kind === 'answered' || outcome.kind === 'overloaded') return outcome;
      await directory.refresh?.();
      if (outcome.kind === 'unknown') return outcome;
      if (parked >= MAX_PARKED) return { kind: 'overloaded' };
      await sleep(clock, Math.max(RETRY_MS, ++parked / RETRIES_PER_MS));
      parked--;
    }
    return { kind: 'unknown', reason: `no node is running shard ${shard}` };
  };
}
