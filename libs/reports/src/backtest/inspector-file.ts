import type { Instrument, Micros } from '@tranche/contracts';
import { FORMAT_VERSION, type Versioned } from '@tranche/runtime';
import type { OutputFile } from '../output-folder';
import { samplesEach, type MarketSamples } from './market-samples';
import type { Point } from './points';
import type { BacktestRun } from './run';
import { plannedShares } from './schedule';

/** What the console's inspector draws that the orders and their history do not hold. */
export interface InspectorData extends Versioned {
  readonly markets: readonly {
    readonly instrument: Instrument;
    readonly quotes: readonly (readonly [time: Micros, bid: number | null, ask: number | null])[];
  }[];
  readonly plans: readonly (readonly [orderId: string, steps: readonly Point[]])[];
}

export const INSPECTOR_FILE: OutputFile<BacktestRun & { readonly market: MarketSamples }> = {
  name: 'inspector.json',
  mark: /^\{"version":\d+,"markets":/,
  content({ setup, result: { orders }, market }) {
    const data: InspectorData = {
      version: FORMAT_VERSION,
      markets: setup.instruments.map((instrument) => ({
        instrument,
        quotes: market.trackOf(instrument).samples.map(({ time, bid, ask }) => [time, bid, ask]),
      })),
      plans: orders.map((it) => [it.id, plannedShares(it, market.trackOf(it), setup, samplesEach(orders.length))]),
    };
    return `${JSON.stringify(data)}\n`;
  },
};
