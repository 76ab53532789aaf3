import type { Setup } from '@tranche/contracts';
import type { ActorKind } from '@tranche/runtime';
import { Broker, type BrokerContext } from './broker';
import type { BrokerRow, BrokerState } from './stored';

/** Venue actors: a broker under the name of each FIX venue, and the simulator under any other key. */
export function withBrokers(
  simulator: ActorKind,
  context: BrokerContext & { setup: Pick<Setup, 'venues'> },
): ActorKind {
  return {
    ...simulator,
    restore(key, state, rows) {
      const settings = context.setup.venues?.find(({ venue }) => venue === key);
      if (!settings) return simulator.restore(key, state, rows);
      return new Broker(settings, context, state as BrokerState | undefined, rows.values() as Iterable<BrokerRow>);
    },
  };
}
