import {
  Decimal,
  InputError,
  instrumentKey,
  instrumentName,
  messageOf,
  MINUTE,
  type Instrument,
  type ModelFile,
  type Setup,
  type Strategy,
} from '@tranche/contracts';
import type { ClosedBar } from '@tranche/factors';
import { calendarOf } from '@tranche/market';
import type { Algorithms } from '@tranche/orders';
import type { Step } from '@tranche/runtime';
import type { Model } from './model';
import { scorerOf, type Scorer } from './scorer';
import { signalAddress, type Scored } from './signal-actor';
import { SIGNAL_FIELDS, submitFor } from './signal-order';

interface Running {
  readonly strategy: Strategy;
  readonly score: Scorer;
  /** By the instrument's index. */
  readonly trades: readonly boolean[];
  hasFailed: boolean;
}

function checkTemplate(strategy: Strategy, instruments: readonly Instrument[], algorithms: Algorithms): void {
  const refuse = (cause: string): never => {
    throw new InputError(`strategy ${strategy.name}: order.${cause}`);
  };
  const field = SIGNAL_FIELDS.find((name) => name in strategy.order);
  if (field) refuse(`${field}: each signal sets this itself; remove it (delaySeconds and validSeconds set the times)`);
  const quantity = new Decimal(strategy.order.quantity);
  if (quantity.gt(strategy.maxPosition)) refuse('quantity: is above maxPosition, so no signal could trade');
  const tooLarge = instruments.find(({ lotSize, minQuantity }) => quantity.lt(lotSize) || quantity.lt(minQuantity));
  if (tooLarge) refuse(`quantity: is under the minimum for ${instrumentName(tooLarge)}`);
  const time = Date.UTC(2026, 0) * 1_000;
  const sample = { instrument: { venue: 'any', symbol: 'any' }, side: 'buy', minute: time, firedAt: time } as const;
  const parsed = submitFor(strategy, sample, algorithms);
  if (!parsed.ok) refuse(parsed.error.message);
}

/** Scores closed bars. Building it checks every strategy against its models, its features and the order schema. */
export class Strategies {
  private readonly running: readonly Running[];

  constructor(
    private readonly setup: Setup,
    columns: readonly string[],
    algorithms: Algorithms,
    modelOf: (file: ModelFile) => Model,
  ) {
    // In the order of their names, which is how the stream keeps one minute's signals.
    const strategies = (setup.strategies ?? []).toSorted((a, b) => (a.name < b.name ? -1 : 1));
    this.running = strategies.map((strategy) => {
      const listed = new Set((strategy.instruments ?? setup.instruments).map(instrumentKey));
      const trades = setup.instruments.map((instrument) => listed.has(instrumentKey(instrument)));
      checkTemplate(
        strategy,
        setup.instruments.filter((_, index) => trades[index]),
        algorithms,
      );
      return { strategy, score: scorerOf(strategy, modelOf, columns), trades, hasFailed: false };
    });
  }

  /** Tells the instrument's signal actor of each score that passes a threshold. */
  score(bar: ClosedBar, step: Step): void {
    const { venue, symbol, calendar } = this.setup.instruments[bar.instrument]!;
    const isStale = step.time >= bar.time + MINUTE;
    if (bar.flaw || isStale || !calendarOf(calendar).isOpen(step.time)) return;
    for (const running of this.running) {
      if (!running.trades[bar.instrument]) continue;
      const { name: strategy, buyAbove = Infinity, sellBelow = -Infinity } = running.strategy;
      const score = scoreOrAlert(running, bar, step);
      const side = score > buyAbove ? 'buy' : score < sellBelow ? 'sell' : undefined;
      if (side === undefined || !Number.isFinite(score)) continue;
      const scored: Scored = { type: 'scored', strategy, instrument: { venue, symbol }, minute: bar.time, score, side };
      step.send(signalAddress(scored.instrument), 'scored', scored);
    }
  }
}

function scoreOrAlert(running: Running, bar: ClosedBar, step: Step): number {
  try {
    return running.score(bar.values);
  } catch (error) {
    const message = `A model of ${running.strategy.name} failed, so it gave no signal: ${messageOf(error)}`;
    if (!running.hasFailed) step.emit({ type: 'alert', time: step.time, code: 'model_failed', message });
    running.hasFailed = true;
    return NaN;
  }
}
