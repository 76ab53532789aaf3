import type { Micros, Setup } from '@tranche/contracts';
import type { BacktestResult, ScenarioCommand } from '@tranche/engine';

/** What a backtest was given. */
export interface BacktestInput {
  /** The scenario's path, as the user wrote it. */
  readonly name: string;
  readonly setup: Setup;
  readonly commands: readonly ScenarioCommand[];
  readonly data: {
    readonly eventCount: number;
    readonly firstTime: Micros | null;
    readonly firstBookTime: Micros;
    readonly lastTime: Micros | null;
    readonly skipped: Readonly<Record<string, number>>;
  };
}

export interface BacktestRun extends BacktestInput {
  readonly result: BacktestResult;
}
