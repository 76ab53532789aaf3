import assert from 'node:assert/strict';
import { Decimal as OwnDecimal } from 'decimal.js';
import { InputError } from 'tranche-oms';
import { defineAlgorithm } from 'tranche-oms/algorithms';
import { openDesk } from 'tranche-oms/testing';
import * as ownZod from 'zod';
import nibble from './nibble.js';

// The project's own copies of zod and decimal.js serve as well as those in the package.
const once = defineAlgorithm({
  type: 'once',
  parameters: ownZod.strictObject({ size: ownZod.number() }),
  start: () => null,
  decide(desk, { size }) {
    if (desk.children.length === 0) desk.send(new OwnDecimal(size));
    return null;
  },
});

const desk = await openDesk({ algorithms: [nibble, once] });
await desk.book({ bids: [['10.00', 500]], asks: [['10.02', 500]] });
const terms = { side: 'buy', quantity: 30, durationSeconds: 60 } as const;
await desk.submit({ ...terms, id: 'A', algo: { type: 'nibble', clip: 10 } });
await desk.submit({ ...terms, id: 'B', algo: { type: 'once', size: 30 } });
await desk.advance(1);
assert.equal((await desk.order('B')).state, 'Placed');
await assert.rejects(desk.order('C'), InputError);

const order = await desk.order('A');
// @ts-expect-error Sizes are decimal strings.
void (order.filledQuantity satisfies number);
console.log(order.state, order.filledQuantity);
