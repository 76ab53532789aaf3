import { InputError, messageOf, validate, type FactorSetup } from '@tranche/contracts';
import * as z from 'zod';
import { barShape, bigFlowResponse, bigOrderTrend } from './built-in/derived';
import { flows } from './built-in/flows';
import { prices } from './built-in/prices';
import { resting } from './built-in/resting';
import { totals } from './built-in/totals';
import type { Factor } from './definition';
import { store } from './storable';

const STAGES = ['snapshot', 'trade', 'derived'] as const;
const KEY_COLUMNS = ['time', 'venue', 'symbol'];

const callable = z.custom<() => unknown>((value) => typeof value === 'function', 'must be a function');
const closes = {
  columns: z.array(z.string().regex(/^[a-z]\w{0,63}$/i, 'must be a letter, then letters, digits and "_"')).min(1),
  memory: callable.optional(),
  close: callable,
};
const factorSchema = z.discriminatedUnion('stage', [
  z.strictObject({ stage: z.enum(['snapshot', 'trade']), window: callable, update: callable, ...closes }),
  z.strictObject({ stage: z.literal('derived'), ...closes }),
]);

/** Checks what a user's module exports. */
export function checkFactor(given: unknown): Factor {
  if (typeof given !== 'object') throw new InputError('its default export must be a factor or a list of factors');
  const checked = validate(factorSchema, given);
  if (!checked.ok) throw new InputError(checked.error.message);
  const factor = given as Factor;
  try {
    const window = factor.stage === 'derived' ? {} : factor.window();
    if (typeof window !== 'object' || window === null)
      throw new Error('window must return an object, for update to change');
    store([window, factor.memory?.()]);
  } catch (error) {
    throw new InputError(`${factor.columns[0]}: ${messageOf(error)}`);
  }
  return factor;
}

export const columnsOf = (factors: readonly Factor[]): string[] => factors.flatMap(({ columns }) => columns);

/** The built-in factors and those of `own` that the setup names, in the order in which they close. */
export function factorsOf(setup: FactorSetup, own: readonly Factor[]): Factor[] {
  const providers = (setup.ownColumns ?? []).map((column) => {
    const factor = own.find(({ columns }) => columns.includes(column));
    if (factor) return factor;
    throw new InputError(`the scenario has a factor ${column}, and this node does not: give its module to --factors`);
  });
  const all = [prices, totals, resting, flows(setup), barShape, bigOrderTrend, bigFlowResponse, ...new Set(providers)];
  return STAGES.flatMap((stage) => all.filter((factor) => factor.stage === stage));
}

/** Names the user's own factors in a setup. Tables take no two columns that differ only in letter case. */
export function withOwnFactors(setup: FactorSetup, own: readonly Factor[]): FactorSetup {
  const taken = new Set([...KEY_COLUMNS, ...columnsOf(factorsOf(setup, []))].map((name) => name.toLowerCase()));
  const ownColumns = columnsOf(own);
  for (const column of ownColumns) {
    if (taken.has(column.toLowerCase()) || /^forwardReturn\d+m$/i.test(column))
      throw new InputError(`there is already a column ${column}: give your factor another name`);
    taken.add(column.toLowerCase());
  }
  return { ...setup, ownColumns };
}
