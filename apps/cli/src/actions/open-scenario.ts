import { InputError, type Micros } from '@tranche/contracts';
import { loadScenario, openMarketData, type MarketData } from '@tranche/datafiles';
import type { FactorCode } from '@tranche/engine';
import type { Algorithms } from '@tranche/orders';
import { skippedNotes, type BacktestInput } from '@tranche/reports';
import { note } from '@tranche/reports/stdout';
import { loadAlgorithms } from './algorithm-modules';
import { prepareFactors } from './factor-modules';
import { withProgress } from './progress';

export interface OpenScenario extends BacktestInput {
  readonly data: MarketData & { readonly firstBookTime: Micros };
  readonly algorithms: Algorithms;
  readonly factorCode: Required<FactorCode>;
}

/** Lends a scenario whose files have all been read and checked. */
export async function withScenario(path: string, use: (scenario: OpenScenario) => Promise<void>): Promise<void> {
  const { commands, ...files } = await loadScenario(path);
  const algorithms = await loadAlgorithms(files.algorithms);
  const { setup, factorCode } = await prepareFactors(files, algorithms);
  const data = await withProgress('Reading market data', undefined, () =>
    openMarketData(files.data, setup.instruments, { statistics: setup.factors !== undefined }),
  );
  try {
    if (!hasBooks(data))
      throw new InputError(`${path}: data: there is no order book to trade against; add a file of books or quotes`);
    const scenario = {
      name: path,
      setup: { ...setup, dataEndsAt: data.endsAt },
      commands,
      algorithms,
      factorCode,
      data,
    };
    skippedNotes(scenario).forEach(note);
    await use(scenario);
  } finally {
    await data.close();
  }
}

function hasBooks(data: MarketData): data is OpenScenario['data'] {
  return data.firstBookTime !== null;
}
