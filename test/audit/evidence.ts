import type { Micros, Problem, Setup } from '@tranche/contracts';
import type { OrderState, OrderView } from '@tranche/orders';
import type { PortfolioView } from '@tranche/risk';
import type { Entry, JournalRecord } from '@tranche/runtime';

export type Level = readonly [price: string, quantity: string];

/** `instrument` is an index into the setup's instruments. */
export type MarketEvent = { readonly time: Micros; readonly instrument: number } & (
  | { readonly kind: 'book'; readonly bids: readonly Level[]; readonly asks: readonly Level[] }
  | { readonly kind: 'trade'; readonly price: string; readonly quantity: string; readonly side: 'buy' | 'sell' }
);

export interface Answer {
  readonly ok: boolean;
  readonly order?: OrderView;
  readonly portfolio?: PortfolioView;
  readonly error?: Problem;
}

export interface Body {
  readonly id?: string;
  readonly requestId?: string;
  readonly portfolio?: string;
  readonly quantity?: string;
  readonly notional?: string;
  readonly limitPrice?: string;
  readonly endTime?: string;
}

/** One command, from its first try to its answer, on the client's clock. A client has one at a time for an order. */
export interface Exchange {
  readonly operation: string;
  readonly body: Body;
  readonly sentAt: number;
  answeredAt: number;
  answer?: Answer;
}

export interface JournalItem {
  readonly shard: string;
  readonly position: number;
  readonly record: JournalRecord;
}

/** What is left after a run has healed and come to rest. */
export interface Evidence {
  readonly setup: Setup;
  readonly market: readonly MarketEvent[];
  /** How far a shard's books and its clock may be apart, as they are just after it or the replay has restarted. */
  readonly feedLag: Micros;
  /** Every shard's records in the order stored, which is also the order of cause and effect. */
  readonly journal: Iterable<JournalItem> | AsyncIterable<JournalItem>;
  /** Each order's entries in the order written; the last is the one that stands. */
  readonly entries: ReadonlyMap<string, readonly Entry<OrderState>[]>;
  /** In the order sent. They end with a `risk.show` of each portfolio. */
  readonly exchanges: readonly Exchange[];
}

export type Rule =
  | 'overfill'
  | 'early replacement'
  | 'fill count'
  | 'grid'
  | 'bad moment'
  | 'rejects'
  | 'price'
  | 'pace'
  | 'executed twice'
  | 'positions'
  | 'command'
  | 'risk limit'
  | 'kill'
  | 'journal'
  | 'entry'
  | 'stuck'
  /** Logged by the product itself. */
  | 'error';

export interface Finding {
  readonly rule: Rule;
  readonly message: string;
}
