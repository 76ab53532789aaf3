import { positiveDecimalSchema, seconds, type Refusal } from '@tranche/contracts';
import * as z from 'zod';
import { defineAlgorithm, type Proposal } from '../algorithm';
import type { OrderDesk } from '../desk';
import type { Leg } from '../leg';
import { secondsSchema } from '../request';
import { invalid } from '../terms';

export const clipParameters = z.strictObject({
  clip: positiveDecimalSchema,
  timeoutSeconds: secondsSchema.default(30),
});
type Parameters = z.output<typeof clipParameters>;

export function checkClip({ minimum }: Proposal, { clip }: Parameters): Refusal | undefined {
  return minimum.gt(clip) ? invalid('algo.clip', `${clip} is under the minimum of ${minimum.toFixed()}`) : undefined;
}

/** Cancels a leg's children `timeoutSeconds` after they were sent. True while it has any. */
export function timeOutChildren(desk: OrderDesk, leg: Leg, timeoutSeconds: number): boolean {
  const timeout = seconds(timeoutSeconds);
  leg.cancel(({ sentAt }) => desk.time >= sentAt + timeout);
  for (const child of leg.children) if (!child.cancelling) desk.wakeAt(child.sentAt + timeout);
  return leg.children.length > 0;
}

/** A price move can put the clip under the minimum, and the order must not stall on that. */
export function sendClip(desk: OrderDesk, { clip }: Parameters): void {
  if (desk.send(clip) === 'tooSmall') desk.send(desk.minimum);
}

/** Shows one clip at a time. */
export const iceberg = defineAlgorithm({
  type: 'iceberg',
  parameters: clipParameters,
  check: checkClip,
  start: () => null,

  decide(desk, given) {
    if (desk.children.length === 0) sendClip(desk, given);
    timeOutChildren(desk, desk, given.timeoutSeconds);
    return null;
  },

  ceiling(desk, { clip }) {
    const { unsent, minimum } = desk;
    return unsent.minus(clip).lt(minimum) ? unsent : minimum.gt(clip) ? minimum : unsent.clamp(0, clip);
  },
});
