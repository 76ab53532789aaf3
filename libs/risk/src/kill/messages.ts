import { addressOf, type Address } from '@tranche/runtime';

export const KILL_SWITCH_KIND = 'kill-switch';
export const GUARD_KIND = 'guard';
export const KILL_SWITCH_ADDRESS: Address = addressOf(KILL_SWITCH_KIND, 'main');
export const guardAddress = (shard: string): Address => addressOf(GUARD_KIND, shard);

/** The last kill of one portfolio, or of everything. It is kept after a lift, to end what it caught late. */
export interface Kill {
  /** Null for every portfolio. */
  readonly portfolio: string | null;
  readonly generation: number;
  readonly engaged: boolean;
  readonly operator?: string;
  /** ISO 8601. */
  readonly at: string;
}

/** The whole position of the switch, so that the highest revision is all that a guard needs. */
export interface SwitchPosition {
  /** Grows with each kill and each lift. */
  readonly revision: number;
  /** Grows with each kill. */
  readonly generation: number;
  /** Oldest first. */
  readonly kills: readonly Kill[];
}

export const NEVER_KILLED: SwitchPosition = { revision: 0, generation: 0, kills: [] };

export interface GuardMessage {
  readonly type: 'position';
  readonly position: SwitchPosition;
}

export interface SwitchRequest {
  readonly type: 'kill' | 'lift';
  readonly portfolio?: string;
  readonly operator?: string;
  readonly requestId?: string;
}

export type KillSwitchMessage =
  | SwitchRequest
  | { readonly type: 'show' }
  | { readonly type: 'register'; readonly portfolio: string }
  | { readonly type: 'confirm'; readonly shard: string; readonly revision: number };

export interface KillSwitchView {
  readonly generation: number;
  /** A null portfolio stands for all of them. */
  readonly engaged: readonly Omit<Kill, 'engaged'>[];
  /** Shards that have not yet stored the last kill or lift. */
  readonly unconfirmedShards: readonly string[];
  /** Every portfolio that has been used. */
  readonly portfolios: readonly string[];
}
