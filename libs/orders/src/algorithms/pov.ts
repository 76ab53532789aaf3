import { Decimal, decimalOf, ratioSchema, type Micros } from '@tranche/contracts';
import * as z from 'zod';
import { defineAlgorithm } from '../algorithm';
import type { OrderDesk } from '../desk';
import { MAX_WORKING_CHILDREN } from '../limits';
import { quantityOf } from '../sizing';
import { roomUnder, sweep } from './pacing';

export const rateSchema = ratioSchema.refine((text) => text !== '0', 'must be above 0');

/** Trades a share of the market's volume. */
export const pov = defineAlgorithm({
  type: 'pov',
  parameters: z.strictObject({ rate: rateSchema }),
  start: (desk): { nextAt: Micros } => ({ nextAt: desk.startAt }),

  decide(desk, { rate }, memory) {
    const { children } = desk;
    if (desk.time >= memory.nextAt) {
      if (children.length === 0 && awaitsVolume(desk, decimalOf(rate))) return memory;
      // Children pile up at a price that does not trade. The newest merge; the oldest keep their place in the queue.
      const newest = children.length < MAX_WORKING_CHILDREN ? [] : children.slice(MAX_WORKING_CHILDREN / 2);
      desk.cancel((child) => newest.includes(child));
    }
    const nextAt = sweep(desk, memory.nextAt, 1, () => roomUnder(desk, rate));
    return nextAt === memory.nextAt ? memory : { nextAt };
  },

  ceiling: (desk, { rate }) => roomUnder(desk, rate),
});

/** True until the market has traded enough for one more child. Meanwhile the order needs no timer. */
function awaitsVolume(desk: OrderDesk, rate: Decimal): boolean {
  if (!desk.price) return true;
  const { minimum, unsent } = desk;
  // The last child takes its tail with it.
  const next = unsent.lt(minimum.times(2)) ? unsent : minimum;
  const quantity = quantityOf(desk, desk.instrument, next, desk.price);
  const needed = quantity.plus(decimalOf(desk.totals.filledQuantity));
  if (unsent.lt(minimum) || desk.marketVolume.times(rate).gte(needed)) return false;
  desk.waitFor('market volume');
  desk.wakeOnVolume(needed.div(rate).toDecimalPlaces(desk.instrument.quantityDecimals, Decimal.ROUND_CEIL));
  return true;
}
