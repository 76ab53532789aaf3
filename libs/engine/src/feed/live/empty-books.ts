import type { Micros, Setup, Tape } from '@tranche/contracts';
import { TapeWriter } from '@tranche/market';

/** How a live feed says that it knows nothing: no order is sent from an empty book. */
export function emptyBooks({ instruments }: Setup, time: Micros): Tape {
  const writer = new TapeWriter();
  instruments.forEach((_, instrument) => writer.book({ time, instrument, bids: [], asks: [] }));
  return writer.take();
}
