import { instrumentKey, SECOND, toIso, type Problem, type Reply } from '@tranche/contracts';
import type { OrderView } from '@tranche/orders';
import { dataEndNotes, feeNotes, impactNotes, listed } from '../backtest/notes';
import type { BacktestInput } from '../backtest/run';
import { placeOf, type BacktestSummary } from '../backtest/summary';
import { counted, figureText } from '../page/figures';
import type { ComparePlan, Trial } from './plan';
import { ENOUGH_FILLED, isMostlyFilled, leadsClearly, rank, type Standing, type TrialResult } from './ranking';

export interface TrialOutcome {
  readonly trial: Trial;
  readonly reply: Reply<object>;
  /** Absent if it was refused. */
  readonly order: OrderView | undefined;
}

export interface Comparison {
  readonly scenario: string;
  readonly starts: number;
  readonly stepSeconds: number;
  readonly ranking: readonly Standing[];
  readonly runs: readonly OrderView[];
  readonly refused: BacktestSummary['refused'];
  readonly notes: readonly string[];
}

export function comparisonOf(input: BacktestInput, plan: ComparePlan, outcomes: readonly TrialOutcome[]): Comparison {
  const results = outcomes.flatMap(({ trial, order }) => (order ? { start: trial.start, order } : []));
  const runs = results.map(({ order }) => order);
  const ranking = rank(results);
  const refusals = new Map<number, Problem>(plan.refused.map(({ index, error }) => [index, error]));
  for (const { trial, reply } of outcomes) {
    if (reply.ok || refusals.has(trial.index)) continue;
    refusals.set(trial.index, { ...reply.error, message: `${reply.error.message} (at ${toIso(trial.startAt)})` });
  }
  const others = input.commands.filter(({ name }) => name !== 'submit').length;
  const notes = [
    ...spreadNotes(plan, ranking, results),
    ...fairnessNotes(ranking, results),
    ...(others > 0 ? [`Only submits are run; the scenario has ${counted(others, 'other command')}.`] : []),
    ...dataEndNotes(input, runs),
    ...feeNotes(input, runs),
    ...impactNotes(runs),
  ];
  return {
    scenario: input.name,
    starts: plan.starts,
    stepSeconds: plan.step / SECOND,
    ranking,
    runs,
    refused: [...refusals].sort(([a], [b]) => a - b).map(([index, error]) => ({ ...placeOf(input, index), ...error })),
    notes,
  };
}

function spreadNotes(plan: ComparePlan, [first, second]: readonly Standing[], results: TrialResult[]): string[] {
  if (plan.starts === 1)
    return [
      'There was one start time, so the ranking may be luck. More need data that goes on after every order ends.',
    ];
  const notes: string[] = [];
  const isRace = first && second?.rank && isMostlyFilled(first) === isMostlyFilled(second);
  if (isRace && !leadsClearly(results, first.id, second.id))
    notes.push(`The lead of ${first.id} over ${second.id} is within the noise between start times.`);
  if (plan.step < plan.longestWindow)
    notes.push("An order's runs overlap, so its costs on other data will vary more than they do here.");
  return notes;
}

function fairnessNotes(ranking: readonly Standing[], results: readonly TrialResult[]): string[] {
  const notes: string[] = [];
  const ranked = ranking.filter((standing) => standing.rank !== null);
  const short = ranked.filter((standing) => !isMostlyFilled(standing)).map(({ id }) => id);
  if (short.length > 0) {
    const cause = 'shortfall prices the unfilled part at the final mid, with no spread or fee';
    notes.push(`Ranked last for filling under ${figureText(ENOUGH_FILLED, 'percent')}: ${listed(short)}; ${cause}.`);
  }
  const jobs = results
    .filter(({ start, order }) => start === 0 && order.netPnl === undefined)
    .map(({ order }) => [instrumentKey(order), order.side, order.quantity, order.notional, order.startTime].join('\n'));
  if (new Set(jobs).size > 1)
    notes.push('The orders differ in instrument, side, size or start, so more than their algorithms sets them apart.');
  for (const { id, netPnl } of ranking) {
    if (netPnl === null) continue;
    notes.push(
      `${id} is an arbitrage, so it has no rank. Its mean profit after fees was ${figureText(netPnl, 'amount')}.`,
    );
  }
  return notes;
}
