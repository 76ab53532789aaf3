import {
  DEFAULT_PORTFOLIO,
  labelSchema,
  portfolioAddress,
  positiveDecimalSchema,
  validate,
  type PortfolioLimits,
  type Reply,
} from '@tranche/contracts';
import type { Address } from '@tranche/runtime';
import * as z from 'zod';
import { KILL_SWITCH_ADDRESS, type SwitchRequest } from './kill/messages';

export const showRiskSchema = z.strictObject({ portfolio: labelSchema.optional(), requestId: labelSchema.optional() });

/** Without a portfolio it covers everything. */
export const killSchema = showRiskSchema.extend({ operator: labelSchema.optional() });
export const liftSchema = killSchema;

const changeSchema = positiveDecimalSchema.nullable().optional();

/** A limit that is left out stays as it is; null removes one. */
const limitChangesSchema = z
  .strictObject({
    maxOrderNotional: changeSchema,
    maxPositionNotional: changeSchema,
    maxOpenNotional: changeSchema,
    maxDailyLoss: changeSchema,
  } satisfies Record<keyof PortfolioLimits, unknown>)
  .refine((changes) => Object.values(changes).some((value) => value !== undefined), 'must name at least one limit');
export type LimitChanges = z.output<typeof limitChangesSchema>;

export const setLimitsSchema = killSchema.extend({
  portfolio: labelSchema.default(DEFAULT_PORTFOLIO),
  limits: limitChangesSchema,
});

export interface LimitsRequest {
  readonly type: 'limits';
  readonly limits: LimitChanges;
  readonly operator?: string;
  readonly requestId?: string;
}

export type RiskCommandName = 'kill' | 'lift' | 'limits' | 'show';
export type RiskRequest = SwitchRequest | LimitsRequest | { readonly type: 'show' };

export function parseRiskCommand(name: RiskCommandName, body: unknown): Reply<{ to: Address; message: RiskRequest }> {
  if (name === 'show') {
    const parsed = validate(showRiskSchema, body);
    if (!parsed.ok) return parsed;
    const { portfolio } = parsed.value;
    const to = portfolio === undefined ? KILL_SWITCH_ADDRESS : portfolioAddress(portfolio);
    return { ok: true, to, message: { type: name } };
  }
  if (name === 'limits') {
    const parsed = validate(setLimitsSchema, body);
    if (!parsed.ok) return parsed;
    const { portfolio, ...request } = parsed.value;
    return { ok: true, to: portfolioAddress(portfolio), message: { type: name, ...request } };
  }
  const parsed = validate(killSchema, body);
  return parsed.ok ? { ok: true, to: KILL_SWITCH_ADDRESS, message: { type: name, ...parsed.value } } : parsed;
}
