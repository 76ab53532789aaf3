import { EventField, MINUTE, type Micros, type Tape } from '@tranche/contracts';
import { runBacktest } from '@tranche/engine';
import { OVERTIME } from '@tranche/orders';
import {
  COMPARE_FILES,
  comparisonOf,
  comparisonText,
  OutputFolder,
  planComparison,
  timezoneOf,
  type Trial,
  type TrialOutcome,
} from '@tranche/reports';
import { toStdout } from '@tranche/reports/stdout';
import { terminalJson, terminalText } from '@tranche/reports/text';
import type { BacktestFlags } from './backtest';
import { withScenario, type OpenScenario } from './open-scenario';
import { withProgress } from './progress';

/** After its end an arbitrage closes what it holds, and then the last cancels are on their way. */
const WIND_DOWN: Micros = OVERTIME + MINUTE;

export interface CompareFlags extends BacktestFlags {
  readonly starts: number;
}

export async function compare(path: string, { out, json, starts }: CompareFlags): Promise<void> {
  const folder = out === undefined ? undefined : await OutputFolder.claim(out, COMPARE_FILES);
  await withScenario(path, async (scenario) => {
    const plan = planComparison(scenario, starts);
    const outcomes: TrialOutcome[] = [];
    await withProgress('Comparing', plan.trials.length, async (reached) => {
      for (const trial of plan.trials) reached(outcomes.push(await runAlone(trial, scenario)));
    });
    const comparison = comparisonOf(scenario, plan, outcomes);
    await folder?.write({ ...comparison, timezone: timezoneOf(scenario.setup) });
    await toStdout([json ? terminalJson(comparison) : comparisonText(comparison), '\n']);
    if (folder) console.error(`\nThe results are in ${terminalText(folder.path)}; open compare.html there.`);
  });
}

async function runAlone(trial: Trial, { setup, algorithms, data }: OpenScenario): Promise<TrialOutcome> {
  const { replies, orders } = await runBacktest({
    // A strategy's orders would take the trial's liquidity.
    setup: { ...setup, factors: undefined, strategies: undefined },
    algorithms,
    tapes: tapesThrough(trial.endAt + WIND_DOWN, data.tapes()),
    commands: [{ index: 0, at: trial.startAt, operation: 'order.submit', body: trial.request }],
  });
  return { trial, reply: replies[0]!, order: orders[0] };
}

async function* tapesThrough(time: Micros, tapes: AsyncIterable<Tape>): AsyncIterable<Tape> {
  for await (const tape of tapes) {
    if (tape[EventField.time]! > time) return;
    yield tape;
  }
}
