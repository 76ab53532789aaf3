import type { Tape } from '@tranche/contracts';
import { QUOTES_ADDRESS, type QuotesMessage } from '@tranche/monitoring';
import type { Shard } from '@tranche/runtime';
import type { Frame, Sync } from '../feed/frames';

/**
 * Shows the feed to the NBBO, a frame at a time. Call it just before the shard takes the same call, so that alerts are
 * stored together with the place in the feed that raised them.
 */
export function watchFeed(shard: Shard, call: Frame | Sync): void {
  const show = (batch: Tape, known: boolean): void =>
    shard.notify(QUOTES_ADDRESS, { type: 'feed', batch, known } satisfies QuotesMessage);
  const stored = shard.feed?.id === call.feedId ? shard.feed.events : 0;
  if (call.type === 'sync') {
    const cells = call.snapshots.flatMap(({ book }) => book ?? []);
    return show(
      Float64Array.from(cells, (cell) => cell ?? NaN),
      call.from <= stored,
    );
  }
  const { tape } = call;
  let offset = 0;
  for (let event = call.from; event < stored && offset < tape.length; event++) offset += tape[offset]!;
  if (offset > 0) show(tape.subarray(0, offset), true);
  show(tape.subarray(offset), false);
}
