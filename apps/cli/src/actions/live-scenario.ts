import { InputError, type LiveSource } from '@tranche/contracts';
import { loadScenario, type Scenario } from '@tranche/datafiles';
import { Exchanges, loadCcxt } from '@tranche/exchanges';
import { PACKAGE_ROOT } from '../bundled';

export interface LiveScenario extends Scenario {
  readonly exchanges: Exchanges;
  readonly live: readonly LiveSource[];
}

/** Loads ccxt, and asks the exchanges for their markets, only if the scenario has live data. */
export async function loadAnyScenario(path: string): Promise<Scenario & Partial<LiveScenario>> {
  let opened: Omit<LiveScenario, keyof Scenario> | undefined;
  const scenario = await loadScenario(path, async (live) => {
    const exchanges = await Exchanges.open(loadCcxt(PACKAGE_ROOT), live, process.env);
    opened = { exchanges, live };
    return (instrument) => exchanges.describe(instrument);
  });
  return { ...scenario, ...opened };
}

export async function loadLiveScenario(path: string): Promise<LiveScenario> {
  const { exchanges, live, ...scenario } = await loadAnyScenario(path);
  if (exchanges && live) return { ...scenario, exchanges, live };
  throw new InputError(`${path} has no "live" key to name its exchanges`);
}
