import { instrumentKey, VENUE_KIND, type TradingEvent } from '@tranche/contracts';
import type { ActorKind } from '@tranche/runtime';
import { SimulatedVenue, type SimulatorContext, type SimulatorMessage } from './simulated-venue';
import type { SimulatorRow, SimulatorState } from './stored';

export function createSimulatorKind(
  context: SimulatorContext,
): ActorKind<SimulatorState, SimulatorRow, SimulatorMessage, TradingEvent> {
  const instruments = new Map(context.setup.instruments.map((instrument) => [instrumentKey(instrument), instrument]));
  return {
    name: VENUE_KIND,
    storage: 'checkpoint',
    restore(key, state, rows) {
      const instrument = instruments.get(key);
      if (!instrument) throw new Error(`no instrument is set up for the venue ${JSON.stringify(key)}`);
      return new SimulatedVenue(instrument, context, state, rows.values());
    },
  };
}
