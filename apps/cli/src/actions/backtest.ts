import { TextSpool } from '@tranche/datafiles';
import { runBacktest, schedule, type BacktestOptions } from '@tranche/engine';
import { columnsOf, factorsOf } from '@tranche/factors';
import {
  BACKTEST_FILES,
  historyLine,
  MarketSamples,
  OutputFolder,
  summaryOf,
  summaryText,
  type BacktestRun,
  type BacktestSummary,
  type RecordedBacktest,
} from '@tranche/reports';
import { factorsFile, FactorTable } from '@tranche/reports/factors';
import { toStdout } from '@tranche/reports/stdout';
import { terminalJson, terminalText } from '@tranche/reports/text';
import { withScenario, type OpenScenario } from './open-scenario';
import { withProgress } from './progress';

export interface BacktestFlags {
  readonly out?: string;
  readonly json?: boolean;
}

type Observers = Pick<BacktestOptions, 'onMarket' | 'onOrderStep' | 'onBar'>;

export async function backtest(path: string, { out, json }: BacktestFlags): Promise<void> {
  const folder = out === undefined ? undefined : await OutputFolder.claim(out, BACKTEST_FILES);
  await withScenario(path, async (scenario) => {
    const summary = folder ? await runInto(folder, scenario) : summaryOf(await run(scenario, {}));
    await toStdout([json ? terminalJson(summary) : summaryText(summary), '\n']);
    if (folder) console.error(`\nThe results are in ${terminalText(folder.path)}; open report.html there.`);
  });
}

async function run(scenario: OpenScenario, { onMarket, onOrderStep, onBar }: Observers): Promise<BacktestRun> {
  const { setup, algorithms, factorCode, data } = scenario;
  const result = await withProgress('Backtest', data.eventCount, (reached) =>
    runBacktest({
      setup,
      algorithms,
      factorCode,
      onBar,
      tapes: data.tapes(),
      commands: schedule(scenario.commands, data.firstBookTime),
      onOrderStep,
      onMarket(cut) {
        reached(cut.from);
        onMarket?.(cut);
      },
    }),
  );
  return { ...scenario, result };
}

async function runInto(folder: OutputFolder<RecordedBacktest>, scenario: OpenScenario): Promise<BacktestSummary> {
  const { setup, factorCode } = scenario;
  const columns = setup.factors && columnsOf(factorsOf(setup.factors, factorCode.factors));
  const factorFolder = columns && (await OutputFolder.claim(folder.path, [factorsFile('factors.csv')]));
  const factors = columns && new FactorTable({ columns, instruments: setup.instruments });
  const market = new MarketSamples(scenario);
  const history = new TextSpool('history');
  try {
    const finished = await run(scenario, {
      onMarket: ({ tape }) => market.take(tape),
      onOrderStep: (step) => history.add(historyLine(step)),
      onBar: (bar) => factors?.add(bar),
    });
    const summary = summaryOf(finished);
    await folder.write({ ...finished, summary, history, market });
    if (factors) await factorFolder?.write({ factors });
    return summary;
  } finally {
    history.close();
    factors?.close();
  }
}
