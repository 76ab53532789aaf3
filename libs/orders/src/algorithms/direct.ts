import { caselessEnum, Decimal, notionalOf, textOf, type DecimalText } from '@tranche/contracts';
import * as z from 'zod';
import { defineAlgorithm } from '../algorithm';
import type { OrderDesk } from '../desk';
import { invalid } from '../terms';

export interface Memory {
  readonly size: DecimalText;
  /** The filled quantity that ends a notional order. What better prices save is not spent on a second child. */
  readonly doneAt?: DecimalText;
}

/** One child for the whole size. It is replaced only after a pause or an amendment. */
export const direct = defineAlgorithm({
  type: 'direct',
  parameters: z.strictObject({ timeInForce: caselessEnum(['gtc', 'ioc', 'fok']).default('gtc') }),

  check({ request }, { timeInForce }) {
    if (timeInForce === 'gtc') return undefined;
    if (request.postOnly) return invalid('postOnly', `an ${timeInForce} child can only take`);
    return request.finishSeconds ? invalid('finishSeconds', `does not apply to an ${timeInForce} child`) : undefined;
  },

  start: (desk): Memory => ({ size: textOf(desk.size) }),

  decide(desk, { timeInForce }, stored) {
    const size = textOf(desk.size);
    const memory = size === stored.size ? stored : { size };
    if (desk.children.length > 0) {
      if (memory !== stored) desk.cancel();
    } else if (desk.setback) {
      desk.giveUp(`the venue ended its child: ${desk.setback}`);
    } else if (memory.doneAt !== undefined && new Decimal(desk.totals.filledQuantity).gte(memory.doneAt)) {
      desk.finish();
    } else if (desk.send(desk.unsent, { timeInForce, atLimit: true }) === 'sent' && desk.request.notional) {
      return { size, doneAt: quantityWhenDone(desk) };
    }
    return memory;
  },
});

/** Undefined if a risk limit has kept the child under the whole size. */
function quantityWhenDone({ children: [child], instrument, totals, unsent }: OrderDesk): DecimalText | undefined {
  const isWhole = unsent.lt(notionalOf(instrument, new Decimal(instrument.lotSize), child!.price));
  return isWhole ? Decimal.add(totals.filledQuantity, child!.quantity).toFixed() : undefined;
}
