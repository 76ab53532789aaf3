import { caselessEnum, type DecimalText } from '@tranche/contracts';
import * as z from 'zod';
import { defineAlgorithm } from '../algorithm';
import { invalid } from '../terms';

/** One child for the whole size. It is replaced only after a pause or an amendment. */
export const direct = defineAlgorithm({
  type: 'direct',
  parameters: z.strictObject({ timeInForce: caselessEnum(['gtc', 'ioc', 'fok']).default('gtc') }),

  check({ request }, { timeInForce }) {
    if (timeInForce === 'gtc') return undefined;
    if (request.postOnly) return invalid('postOnly', `an ${timeInForce} child can only take`);
    return request.finishSeconds ? invalid('finishSeconds', `does not apply to an ${timeInForce} child`) : undefined;
  },

  start: (desk): { size: DecimalText } => ({ size: desk.size.toFixed() }),

  decide(desk, { timeInForce }, memory) {
    const size = desk.size.toFixed();
    if (desk.children.length > 0) {
      if (size !== memory.size) desk.cancel();
    } else if (desk.setback) {
      desk.giveUp(`the venue ended its child: ${desk.setback}`);
    } else {
      desk.send(desk.unsent, { timeInForce, atLimit: true });
    }
    return size === memory.size ? memory : { size };
  },
});
