import * as z from 'zod';
import {
  calendarNameSchema,
  EventKind,
  factorSettingsSchema,
  InputError,
  type FactorSetup,
  type Instrument,
} from '@tranche/contracts';
import { findMarketData, loadScenario, openMarketData, validate, type MarketData } from '@tranche/datafiles';
import { columnsOf, factorsOf, failureText, Pipeline, withOwnFactors, type Factor } from '@tranche/factors';
import { factorDestination, FactorTable } from '@tranche/reports/factors';
import { note } from '@tranche/reports/stdout';
import type { SourceFlags } from '../source-flags';
import { loadOwnFactors } from './own-factors';
import { withProgress } from './progress';
import { flagName, reportSkipped, sourceFromFlags } from './sources';

export interface FactorsFlags extends SourceFlags {
  readonly snapshots?: string[];
  readonly trades?: string[];
  readonly calendar?: string;
  readonly bigTradeQuantity?: number;
  readonly bigTradeAmount?: number;
  readonly groupByOrder?: boolean;
  readonly factors?: string[];
  readonly out?: string;
  readonly labels?: number[];
}

interface Job {
  readonly settings: FactorSetup;
  readonly modules: readonly string[];
  open(): Promise<{ data: Pick<MarketData, 'tapes' | 'skipped' | 'close'>; instruments: readonly Instrument[] }>;
}

async function jobOfScenario(path: string, { out, labels, ...others }: FactorsFlags): Promise<Job> {
  const [flag] = Object.keys(others);
  if (flag) throw new InputError(`${flagName([flag])} does not go with a scenario; set it in ${path}`);
  const { setup, data, factorModules } = await loadScenario(path);
  const { instruments, factors: settings = factorSettingsSchema.parse({}) } = setup;
  const open: Job['open'] = async () => ({
    instruments,
    data: await openMarketData(data, instruments, { statistics: true }),
  });
  return { settings, modules: factorModules, open };
}

function jobOfFlags(flags: FactorsFlags): Job {
  const { snapshots = [], trades = [], bigTradeQuantity, bigTradeAmount, groupByOrder } = flags;
  // Some layouts hold both, and a file that is named twice must not count twice.
  const sources = [...new Set([...snapshots, ...trades])].map((path) => sourceFromFlags(path, flags));
  if (sources.length === 0) throw new InputError('give --snapshots and --trades, or a scenario');
  const { calendar } = validate(z.object({ calendar: calendarNameSchema.default('24x7') }), flags, '', flagName);
  return {
    settings: validate(factorSettingsSchema, { bigTradeQuantity, bigTradeAmount, groupByOrder }, '', flagName),
    modules: flags.factors ?? [],
    open: () => findMarketData(sources, calendar),
  };
}

/** Milliseconds by stage. */
class Stopwatch {
  readonly spent = { 'reading and sorting': 0, 'windows and bars': 0, writing: 0 };
  private stage: keyof Stopwatch['spent'] = 'reading and sorting';
  private since = performance.now();

  switchTo(stage: keyof Stopwatch['spent']): void {
    const now = performance.now();
    this.spent[this.stage] += now - this.since;
    this.stage = stage;
    this.since = now;
  }
}

/** Most often the two files spell a symbol differently. */
function warnOfLoneTrades(pipeline: Pipeline): void {
  const lone = pipeline.series.filter(({ progress: { passed } }) => passed[EventKind.trade] && !passed[EventKind.book]);
  if (lone.length === 0 || pipeline.marks.heardAt[EventKind.book] === 0) return;
  const others = lone.length > 1 ? ` and ${lone.length - 1} more` : '';
  note(`warning: there are trades and no snapshots for ${lone[0]!.instrument.symbol}${others}`);
}

async function compute(
  { data, instruments }: Awaited<ReturnType<Job['open']>>,
  recipe: { settings: FactorSetup; factors: readonly Factor[] },
  table: FactorTable,
  watch: Stopwatch,
): Promise<void> {
  const failures = new Map<string, { text: string; count: number }>();
  const pipeline = new Pipeline({
    ...recipe,
    instruments,
    onBar(bar) {
      watch.switchTo('writing');
      table.add(bar);
      watch.switchTo('windows and bars');
    },
    onFailure(failure) {
      const { text = failureText(failure), count = 0 } = failures.get(failure.column) ?? {};
      failures.set(failure.column, { text, count: count + 1 });
    },
  });
  for await (const tape of data.tapes()) {
    watch.switchTo('windows and bars');
    pipeline.takeTape(tape);
    watch.switchTo('reading and sorting');
  }
  watch.switchTo('windows and bars');
  pipeline.finish();
  const { outsideCalendar, empty } = pipeline.leftOut;
  const leftOut = { "rows outside the calendar's hours": outsideCalendar, 'snapshots without any price': empty };
  reportSkipped({ ...data.skipped, ...Object.fromEntries(Object.entries(leftOut).filter(([, count]) => count > 0)) });
  for (const { text, count } of failures.values()) note(`warning: ${text}. It is null in ${count} rows.`);
  warnOfLoneTrades(pipeline);
  if (table.rowCount === 0)
    throw new InputError("no row with a price lies within the calendar's hours; check the calendar and the time zone");
}

export async function factors(scenario: string | undefined, flags: FactorsFlags): Promise<void> {
  const job = scenario === undefined ? jobOfFlags(flags) : await jobOfScenario(scenario, flags);
  const destination = await factorDestination(flags.out);
  const own = await loadOwnFactors(job.modules);
  const recipe = { settings: job.settings, factors: factorsOf(withOwnFactors(job.settings, own), own) };
  const watch = new Stopwatch();
  const input = await withProgress('Reading market data', undefined, () => job.open());
  const { format } = destination;
  const table = new FactorTable({ ...input, columns: columnsOf(recipe.factors), labels: flags.labels, format });
  try {
    await compute(input, recipe, table, watch);
    watch.switchTo('writing');
    await destination.write(table);
    watch.switchTo('writing');
    for (const [kind, columns] of Object.entries(table.idleColumns))
      if (columns.length > 0) note(`warning: ${kind} throughout: ${columns.join(', ')}`);
    const times = Object.entries(watch.spent).map(([stage, spent]) => `${stage} ${Math.round(spent)} ms`);
    note(`Wrote ${table.rowCount} rows${flags.out ? ` to ${flags.out}` : ''}: ${times.join(', ')}.`);
  } finally {
    table.close();
    await input.data.close();
  }
}
