import { NoListener, sleep, type Outcome, type Ports } from '@tranche/runtime';
import { callTopic, type CallShard, type ShardCall } from './shard-calls';
import type { TradingShard } from './trading-shard';

const RETRY_MS = 20;
/** Long enough for a take-over, and short of the five seconds that NATS clients usually wait. */
const COMMAND_PATIENCE_MS = 4_500;

/** Calls a shard wherever it runs. It asks again only while it is sure that nobody has run the call. */
export function shardRouter(
  { bus, clock }: Pick<Ports, 'bus' | 'clock'>,
  here: (shard: string) => TradingShard | undefined,
  patienceMs = COMMAND_PATIENCE_MS,
): CallShard {
  async function remote<Body>(shard: string, call: ShardCall, timeoutMs: number): Promise<Outcome<Body>> {
    try {
      return await bus.request<Outcome<Body>>(callTopic(shard), call, timeoutMs);
    } catch (error) {
      return error instanceof NoListener
        ? { kind: 'moved' }
        : { kind: 'unknown', reason: `shard ${shard} did not answer` };
    }
  }

  return async <Body>(shard: string, call: ShardCall) => {
    const giveUpAt = clock.now() + patienceMs;
    for (let leftMs = patienceMs; leftMs > 0; leftMs = giveUpAt - clock.now()) {
      const local = here(shard);
      const outcome = await (local ? local.call<Body>(call) : remote<Body>(shard, call, leftMs));
      if (outcome.kind !== 'moved') return outcome;
      await sleep(clock, RETRY_MS);
    }
    return { kind: 'unknown', reason: `no node is running shard ${shard}` };
  };
}
