import type { Micros } from '@tranche/contracts';
import type { OperationName } from './gateway/gateway';

export type CommandName = 'submit' | 'pause' | 'resume' | 'terminate' | 'amend' | 'kill' | 'lift' | 'limits';

export interface ScenarioCommand {
  readonly at?: Micros;
  readonly name: CommandName;
  readonly body: unknown;
}

export interface ScheduledCommand {
  /** Its place in the scenario. */
  readonly index: number;
  readonly at: Micros;
  readonly operation: OperationName;
  readonly body: unknown;
}

export function operationOf(name: CommandName): OperationName {
  return name === 'kill' || name === 'lift' || name === 'limits' ? `risk.${name}` : `order.${name}`;
}

/** In time order; equal times keep the scenario's order. */
export function schedule(commands: readonly ScenarioCommand[], firstBookTime: Micros): ScheduledCommand[] {
  return commands
    .map(({ at = firstBookTime, name, body }, index) => ({ index, at, operation: operationOf(name), body }))
    .sort((a, b) => a.at - b.at);
}
