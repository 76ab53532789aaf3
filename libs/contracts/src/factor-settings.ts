import * as z from 'zod';
import { instrumentRefSchema } from './instrument';
import { positiveDecimalSchema } from './numbers';

/** Both waits together stay under a minute, so that bars come out in the order of their minutes. */
const waitSchema = z.number().min(0).max(25_000);

export const factorSettingsSchema = z.strictObject({
  /** Default: 50,000, unless `bigTradeAmount` is given. With both, passing either makes a trade big. */
  bigTradeQuantity: z.number().min(0).optional(),
  bigTradeAmount: z.number().min(0).optional(),
  groupByOrder: z.boolean().default(false),
  forceTriggerMs: waitSchema.default(100),
  silenceMs: waitSchema.min(1).default(3_000),
});
export type FactorSettings = z.output<typeof factorSettingsSchema>;

export interface FactorSetup extends FactorSettings {
  /** The columns of the user's own factors. Their code is never stored: each host is given it. */
  readonly ownColumns?: readonly string[];
}

const featuresSchema = z.array(z.string()).min(1).max(1_000);

const modelSchema = z.strictObject({
  path: z.string().min(1),
  weight: z.number().default(1),
  /** Default: those of the strategy, else the names in a LightGBM file. */
  features: featuresSchema.optional(),
  /** Which value is the score, counted from 0, for a model that gives several. */
  output: z.int().min(0).optional(),
});

export const strategySchema = z
  .strictObject({
    name: z.string().regex(/^[\w-]{1,20}$/, 'must be 1 to 20 of letters, digits, "-" and "_"'),
    /** Default: all. */
    instruments: z.array(instrumentRefSchema).min(1).optional(),
    features: featuresSchema.optional(),
    models: z.array(modelSchema).min(1).max(100),
    buyAbove: z.number().optional(),
    sellBelow: z.number().optional(),
    /** A parent order without its id, instrument, side and times. */
    order: z.looseObject({ quantity: positiveDecimalSchema }),
    delaySeconds: z.number().min(0).max(86_400).default(0),
    validSeconds: z.number().min(0.001).max(86_400).default(30),
    maxPosition: positiveDecimalSchema,
  })
  .refine((it) => (it.buyAbove ?? it.sellBelow) !== undefined, 'needs buyAbove, sellBelow or both')
  .refine((it) => (it.sellBelow ?? -Infinity) <= (it.buyAbove ?? Infinity), {
    path: ['sellBelow'],
    error: 'must not be above buyAbove',
  });

/** A model travels with the settings, so that every node scores with the same one. */
export interface ModelFile extends z.output<typeof modelSchema> {
  readonly format: 'lightgbm' | 'onnx';
  /** LightGBM's text, or the ONNX file in base64. */
  readonly content: string;
}

export interface Strategy extends Omit<z.output<typeof strategySchema>, 'models'> {
  readonly models: readonly ModelFile[];
}
