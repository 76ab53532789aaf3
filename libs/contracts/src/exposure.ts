import * as z from 'zod';
import type { Side } from './fields';
import { labelSchema } from './fields';
import type { InstrumentRef } from './instrument';
import { numberOrText, positiveDecimalSchema, type DecimalText } from './numbers';
import type { Problem } from './replies';

export const DEFAULT_PORTFOLIO = 'default';

export const portfolioLimitsSchema = z.strictObject({
  maxOrderNotional: positiveDecimalSchema.optional(),
  maxPositionNotional: positiveDecimalSchema.optional(),
  maxOpenNotional: positiveDecimalSchema.optional(),
  maxDailyLoss: positiveDecimalSchema.optional(),
});
export type PortfolioLimits = z.output<typeof portfolioLimitsSchema>;

export const riskSettingsSchema = z.strictObject({
  priceBandPercent: numberOrText(z.number().positive().lt(100)).default(5),
  maxBookAgeSeconds: numberOrText(z.number().positive()).default(60),
  maxChildrenPerSecond: numberOrText(z.int().positive()).default(100),
  preventSelfTrade: z.boolean().default(true),
  /** For every portfolio; an entry in `portfolios` overrides single limits. */
  limits: portfolioLimitsSchema.default({}),
  portfolios: z.record(labelSchema, portfolioLimitsSchema).default({}),
});
export type RiskSettings = z.output<typeof riskSettingsSchema>;

/** One instrument and side of an order. Every figure is absolute, so a repeat is harmless. */
export interface ExposureLeg extends InstrumentRef {
  readonly side: Side;
  /** What the order may still fill here, working children included. A notional order sets this at `price`. */
  readonly openQuantity: DecimalText;
  /** Set by an order that is sized in notional. */
  readonly openNotional?: DecimalText;
  /** The order's limit price, else the mid. Absent when it has neither. */
  readonly price?: DecimalText;
  /** True for a hedge that the order has no price to size. It counts as large as the order's first leg. */
  readonly unsized?: boolean;
  /** True for a leg that only unwinds what this order took on. It is never refused. */
  readonly closing?: boolean;
  readonly filledQuantity: DecimalText;
  readonly filledValue: DecimalText;
  readonly fees: DecimalText;
}

/** From an order to its portfolio. Only the highest version counts. */
export interface Exposure {
  readonly type: 'exposure';
  readonly orderId: string;
  /** Grows by at least one with each message, from 1. */
  readonly version: number;
  /**
   * Present while the order waits for a grant: the version that first asked. The legs then show what it asks for,
   * and every later message repeats the ask until it is answered.
   */
  readonly ask?: number;
  readonly legs: readonly ExposureLeg[];
  /** After a correction to a finished order: the legs that the portfolio had counted, in case it has forgotten them. */
  readonly counted?: readonly ExposureLeg[];
  /** True once the order can fill no more. Only a correction follows that. */
  readonly finished: boolean;
}

/** From a portfolio to an order: the answer to one `ask`. */
export interface Grant {
  readonly type: 'grant';
  readonly ask: number;
  /** Absent when granted. */
  readonly refused?: Problem;
}

/** From a portfolio to an order: send nothing that adds risk while `reason` is set. Only the highest version counts. */
export interface Hold {
  readonly type: 'hold';
  readonly version: number;
  readonly reason?: string;
}

/** The kill switch as one shard has journalled it. After each kill, the shard's orders and venues get `killed`. */
export interface KillView {
  /** The generation that a new order belongs to. */
  readonly generation: number;
  /** True while new orders of this portfolio are refused. */
  isEngaged(portfolio: string): boolean;
  /** True if a kill has covered this portfolio since `generation`, even one that has been lifted. */
  isKilled(portfolio: string, generation: number): boolean;
}

export interface Killed {
  readonly type: 'killed';
  readonly operator?: string;
}
