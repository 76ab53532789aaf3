import { withBrokers } from '@tranche/broker';
import type { Setup } from '@tranche/contracts';
import type { Market } from '@tranche/market';
import { createSimulatorKind } from '@tranche/matching';
import { createQuotesKind, flowKind } from '@tranche/monitoring';
import { createOrderKind, type Algorithms, type OrderWorld } from '@tranche/orders';
import { createGuard, createKillSwitchKind, createPortfolioKind } from '@tranche/risk';
import type { ActorKind, LastRestore } from '@tranche/runtime';
import { withSignalLetters } from '@tranche/signals';
import { tradingShards, type Topology } from './topology';

export interface Assembly {
  readonly world: OrderWorld;
  readonly kinds: readonly ActorKind[];
}

/** The actors of one shard, wired the same way on both hosts. */
export function assemble(
  setup: Setup,
  market: Market,
  topology: Topology,
  algorithms: Algorithms,
  lastRestore?: LastRestore,
): Assembly {
  const guard = createGuard();
  const world = { setup, market, kills: guard.kills, algorithms };
  const kinds = [
    withSignalLetters(createOrderKind(world)),
    withBrokers(createSimulatorKind(world), { ...world, lastRestore }),
    createPortfolioKind(world),
    createKillSwitchKind({ shards: tradingShards(topology).map(({ id }) => id) }),
    guard.kind,
    createQuotesKind(setup.instruments),
    flowKind,
  ];
  return { world, kinds };
}
