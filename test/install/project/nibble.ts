import { Decimal, defineAlgorithm, positiveDecimalSchema, z } from 'tranche-oms/algorithms';

export default defineAlgorithm({
  type: 'nibble',
  parameters: z.strictObject({ clip: positiveDecimalSchema }),
  start: () => null,
  decide(desk, { clip }) {
    // @ts-expect-error The desk's time is a number.
    void (desk.time satisfies string);
    if (desk.children.length === 0) desk.send(Decimal.min(clip, desk.unsent));
    return null;
  },
});
