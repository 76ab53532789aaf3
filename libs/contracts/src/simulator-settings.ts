import * as z from 'zod';
import { caselessEnum } from './fields';
import { decimalSchema, numberOrText, ratioSchema } from './numbers';

export const simulatorSettingsSchema = z.strictObject({
  latencyMs: numberOrText(z.number().min(0).max(10_000)).default(0),
  depth: numberOrText(z.int().min(1).max(1_000)).default(10),
  bookRatio: ratioSchema.default('1'),
  tradeRatio: ratioSchema.default('1'),
  tradeMatching: caselessEnum(['trades', 'interval']).default('trades'),
  refill: caselessEnum(['added', 'everySnapshot']).default('added'),
  makerFeeBps: decimalSchema.default('0'),
  takerFeeBps: decimalSchema.default('0'),
});
export type SimulatorSettings = z.output<typeof simulatorSettingsSchema>;
