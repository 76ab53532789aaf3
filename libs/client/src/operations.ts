import type { PortfolioLimits, SeriesEvent } from '@tranche/contracts';
import type { Acknowledgement, Alert, BookEvent, ListQueryInput, PublicEvent } from '@tranche/engine';
import type { OrderView } from '@tranche/orders';

export interface CommandOptions {
  /** Who gave the command, for the order's history. */
  readonly operator?: string;
  /** Default: a new one. Give the one from an `OutcomeUnknownError` to send that command again. */
  readonly requestId?: string;
}

export interface Submitted {
  readonly order: OrderView;
  readonly warnings?: readonly string[];
}

export type ListFilter = Omit<ListQueryInput, 'limit'> & { readonly pageSize?: number };
export type WatchFilter = Partial<Pick<OrderView, 'portfolio' | 'venue' | 'symbol' | 'batchId'>>;

export interface WatchOptions {
  /** Ends the iteration, as leaving the loop does. */
  readonly signal?: AbortSignal;
}

/** A limit that is left out stays as it is; null removes one. */
export type LimitsInput = { readonly [Limit in keyof PortfolioLimits]?: string | number | null };

/** Without a portfolio it covers everything. */
export interface KillOptions extends CommandOptions {
  readonly portfolio?: string;
}

export type TrancheEvent =
  | Exclude<PublicEvent, { type: 'alert' }>
  | Alert
  | ({ readonly type: 'acknowledgement'; readonly id: string } & Acknowledgement)
  | BookEvent
  | SeriesEvent
  | { readonly type: 'order'; readonly order: OrderView };
export type EventOf<Type extends TrancheEvent['type']> = Extract<TrancheEvent, { type: Type }>;
