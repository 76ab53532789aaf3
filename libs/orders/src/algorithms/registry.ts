import { InputError, validate } from '@tranche/contracts';
import * as z from 'zod';
import type { Algorithm } from '../algorithm';
import { arbitrage } from './arbitrage';
import { contained } from './contained';
import { direct } from './direct';
import { iceberg } from './iceberg';
import { pov } from './pov';
import { twap } from './twap';
import { vwap } from './vwap';

const builtIn = [twap, vwap, iceberg, pov, direct, arbitrage] as const;

/** By `type`. */
export type Algorithms = ReadonlyMap<string, Algorithm>;
export const builtInAlgorithms: Algorithms = new Map(
  builtIn.map((algorithm) => [algorithm.type, algorithm as Algorithm]),
);

type InputOf<Each> = Each extends { type: infer Type; parameters: infer Schema }
  ? { type: Type } & z.input<Schema>
  : never;
export type BuiltInAlgoInput = InputOf<(typeof builtIn)[number]>;

const method = z.custom((value) => typeof value === 'function', 'must be a function');
const exportSchema = z.strictObject({
  type: z.string().regex(/^[a-z][a-z\d_-]{0,63}$/, 'must be a name in lower case, such as "sniper"'),
  parameters: z.custom((value) => value instanceof z.ZodType, 'must be a zod schema'),
  start: method,
  decide: method,
  check: method.optional(),
  ceiling: method.optional(),
  tend: method.optional(),
  hedgeIn: method.optional(),
  report: method.optional(),
});

/** The built-in algorithms and users' own, as their modules export them. */
export function withAlgorithms(custom: readonly unknown[]): Algorithms {
  const algorithms = new Map(builtInAlgorithms);
  for (const exported of custom) {
    const checked = validate(exportSchema, exported);
    if (!checked.ok) throw new InputError(`Not an algorithm: ${checked.error.message}`);
    const algorithm = exported as Algorithm;
    if (algorithms.has(algorithm.type)) throw new InputError(`There is already an algorithm "${algorithm.type}"`);
    algorithms.set(algorithm.type, contained(algorithm));
  }
  return algorithms;
}
