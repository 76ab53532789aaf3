import {
  DEFAULT_PORTFOLIO,
  type AlertEvent,
  type ChildEvent,
  type FillEvent,
  type Micros,
  type Reply,
  type Setup,
  type SignalEvent,
} from '@tranche/contracts';
import { withAllPositions, type Algorithms, type OrderView } from '@tranche/orders';
import type { PortfolioView } from '@tranche/risk';
import type { Log, StepRecord } from '@tranche/runtime';
import type { FactorOptions } from './factors/factor-desk';
import { TapeCursor, type Cut, type Tapes } from './feed/tape-cursor';
import { LocalHost } from './local-host';
import type { ScheduledCommand } from './scheduled-commands';
import { TradingLog } from './trading-log';

export interface BacktestOptions extends Pick<FactorOptions, 'factorCode' | 'onBar'> {
  readonly setup: Setup;
  readonly tapes: Tapes;
  /** In time order: see `schedule`. */
  readonly commands: readonly ScheduledCommand[];
  readonly algorithms?: Algorithms;
  readonly log?: Log;
  /** Sees every market event, once the actors have had it. */
  readonly onMarket?: (cut: Cut) => void;
  /** Sees every step of every order. */
  readonly onOrderStep?: (step: StepRecord) => void;
}

export interface BacktestResult {
  /** In the order submitted. */
  readonly orders: readonly OrderView[];
  /** Each child's last event, in the order sent. */
  readonly children: readonly ChildEvent[];
  readonly fills: readonly FillEvent[];
  readonly alerts: readonly AlertEvent[];
  readonly signals: readonly SignalEvent[];
  readonly portfolios: readonly PortfolioView[];
  /** In the scenario's order. */
  readonly replies: readonly Reply<object>[];
  readonly endedAt: Micros;
}

/** Events of one time run in this order: trades, books, timers, commands. */
export async function runBacktest(options: BacktestOptions): Promise<BacktestResult> {
  const { commands, onMarket, onOrderStep } = options;
  const cursor = new TapeCursor(options.tapes);
  const log = new TradingLog();
  const signals: SignalEvent[] = [];
  const firstTime = Math.min(await cursor.nextTime(), commands[0]?.at ?? Infinity);
  const host = await LocalHost.start({
    ...options,
    startsAt: firstTime === Infinity ? 0 : firstTime,
    onSignal: (signal) => signals.push(signal),
    onStored: ({ record }) => record.steps.forEach((step) => log.add(step) && onOrderStep?.(step)),
  });

  async function feedThrough(time: Micros): Promise<void> {
    for (;;) {
      const next = await cursor.nextTime();
      await host.closeBarsBefore(Math.min(next, time + 1));
      if (next > time) return;
      const cut = cursor.cut(Math.min(time, host.pauseAfter(next)));
      host.feed(cut.tape);
      onMarket?.(cut);
      await host.flush();
    }
  }

  const replies = new Array<Reply<object>>(commands.length);
  for (const { index, at, operation, body } of commands) {
    await feedThrough(at);
    host.passTime(at);
    replies[index] = await host.call(operation, body);
  }
  await feedThrough(Number.MAX_SAFE_INTEGER);
  await host.runOut();

  const { children, fills, alerts } = log;
  const views = [...log.orderStates.values()].flatMap((state) => host.viewOf(state) ?? []);
  const orders = withAllPositions(views, fills, options.setup);
  const portfolios = await portfoliosOf(host, [...options.setup.positions, ...orders]);
  return { orders, children: [...children.values()], fills, alerts, signals, portfolios, replies, endedAt: host.time };
}

async function portfoliosOf(host: LocalHost, holders: readonly { portfolio?: string }[]): Promise<PortfolioView[]> {
  const views: PortfolioView[] = [];
  for (const portfolio of new Set(holders.map((holder) => holder.portfolio ?? DEFAULT_PORTFOLIO))) {
    const reply = await host.call<{ portfolio: PortfolioView }>('risk.show', { portfolio });
    if (!reply.ok) throw new Error(reply.error.message);
    views.push(reply.portfolio);
  }
  return views;
}
