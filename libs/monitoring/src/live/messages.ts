import type { CalendarName, Micros, Tape } from '@tranche/contracts';
import { addressOf } from '@tranche/runtime';
import type { FlowOrder, LeftOut } from '../flow/order';
import type { Sector } from '../flow/sectors';
import type { LimitChange } from '../quotes/limits';
import type { QuoteSettings } from '../quotes/quote-board';

export const QUOTES_KIND = 'quotes';
export const FLOW_KIND = 'flow';
export const QUOTES_ADDRESS = addressOf(QUOTES_KIND, 'all');
export const FLOW_ADDRESS = addressOf(FLOW_KIND, 'all');

export interface Signed {
  readonly requestId?: string | undefined;
  readonly operator?: string | undefined;
}

export interface Page {
  readonly symbol?: string | undefined;
  readonly after: string;
  readonly limit: number;
}

export type QuoteRow = readonly [
  time: Micros,
  symbol: string,
  exchange: string,
  bid: number,
  bidSize: number,
  ask: number,
  askSize: number,
];
export type TradeRow = readonly [time: Micros, symbol: string, price: number, size: number];

export type QuotesMessage = Signed &
  (
    | { readonly type: 'quotes'; readonly batch: readonly QuoteRow[] }
    | { readonly type: 'trades'; readonly batch: readonly TradeRow[] }
    /** Events of the cluster's own feed. `known` ones only bring the standing quotes up to date. */
    | { readonly type: 'feed'; readonly batch: Tape; readonly known: boolean }
    | {
        readonly type: 'limits';
        readonly batch: readonly LimitChange[];
        readonly wholeRows: boolean;
        readonly replace: boolean;
      }
    | { readonly type: 'settings'; readonly settings: QuoteSettings }
    | ({ readonly type: 'show-nbbo' } & Page)
    | ({ readonly type: 'show-limits' } & Page)
  );

export interface FlowSettings {
  readonly calendar: CalendarName;
  /** Whether our own child orders are counted too, apart from those that come as FIX. */
  readonly ownOrders: boolean;
}

/** An order as it travels between nodes. */
export type OrderRow = readonly [time: Micros, symbol: string, quantity: string, id: number, isResend: boolean];

export const orderOf = ([time, symbol, quantity, id, isResend]: OrderRow): FlowOrder => ({
  time,
  symbol,
  quantity,
  id,
  isResend,
});

export interface OwnOrder {
  readonly position: number;
  /** Its place among the children of its journal record. */
  readonly index: number;
  readonly order: OrderRow;
}

export type FlowMessage = Signed &
  (
    | { readonly type: 'fix'; readonly batch: readonly OrderRow[]; readonly leftOut: LeftOut; readonly end: boolean }
    | { readonly type: 'own'; readonly batch: readonly OwnOrder[]; readonly shard: string }
    | { readonly type: 'sectors'; readonly batch: readonly Sector[]; readonly settings: FlowSettings }
    | { readonly type: 'show-activity' }
  );

/** The journal keeps what a batch changed, and only the size of the batch itself. */
export function abridge(message: object): object {
  return 'batch' in message ? { ...message, batch: (message.batch as ArrayLike<unknown>).length } : message;
}
