import type { Instrument, Micros, Problem } from '@tranche/contracts';
import type { BookEvent } from '@tranche/engine';
import type { ChartGraph, JsonSchema, OrderView, PlanStep } from '@tranche/orders';

// What the console's page and its server say to each other. Types only: the page imports this file.

export interface User {
  readonly name: string;
  readonly role: 'trader' | 'viewer';
}

export interface Session {
  readonly user: User;
  /** The node's name, or the backtest's folder. */
  readonly source: string;
  readonly isBacktest: boolean;
  readonly chart: ChartGraph;
  readonly instruments: readonly Pick<Instrument, 'venue' | 'symbol' | 'tickSize'>[];
  /** Of `order.submit`. */
  readonly ticket?: JsonSchema;
}

/** An order's line in the blotter. */
export type OrderRow = Pick<
  OrderView,
  | 'id'
  | 'state'
  | 'settled'
  | 'venue'
  | 'symbol'
  | 'side'
  | 'quantity'
  | 'notional'
  | 'limitPrice'
  | 'portfolio'
  | 'batchId'
  | 'submittedAt'
  | 'startTime'
  | 'endTime'
  | 'filledQuantity'
  | 'workingQuantity'
  | 'averagePrice'
  | 'childCount'
  | 'lastCommand'
> &
  Pick<OrderView['tca'], 'fillRate' | 'arrivalSlippageBps' | 'vwapSlippageBps'> & {
    readonly algo: string;
    /** Why it waits, or was paused or ended. */
    readonly note?: string;
  };

/** One message of the stream. The page answers each, and one comes at least every second. */
export interface Frame {
  readonly rows: readonly OrderRow[];
  /** Finished orders that made room for newer ones. */
  readonly removed: readonly string[];
  /** `loading` until every order has been sent; `stale` while the node cannot read the store. */
  readonly health: 'loading' | 'live' | 'stale';
  /** True if finished orders are left out. */
  readonly isPartial: boolean;
  /** Market time; 0 where it is not known. */
  readonly time: Micros;
}

/** Of a command to several orders, in their order: null where it succeeded. */
export interface Outcomes {
  readonly problems: readonly (Problem | null)[];
}

export interface Books {
  readonly books: readonly BookEvent[];
}

export interface Plan {
  readonly startAt: Micros;
  readonly endAt: Micros;
  readonly steps: readonly PlanStep[];
}

/** Earlier prices of an instrument. */
export interface Prices {
  readonly prices: readonly (readonly [time: Micros, price: number])[];
}
