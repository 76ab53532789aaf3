import type { Tape } from '@tranche/contracts';
import type { Cut } from '../tape-cursor';

/** A shard that is further behind than this is better served by the latest books than by old ones. */
const KEEP_MS = 2_000;
const KEEP_CELLS = 1_000_000;
/** Half of a NATS message. */
const MAX_CUT_CELLS = 65_536;

interface Chunk extends Cut {
  readonly addedAt: number;
}

/** The latest events of a live feed, for readers that each go at their own pace. */
export class Backlog {
  /** The number of the next event. A shard takes a feed's event 0 without a sync, and a live feed always needs one. */
  end = 1;
  private chunks: Chunk[] = [];
  private first = 0;
  private cells = 0;

  add(tape: Tape, now: number): void {
    this.chunks.push({ from: this.end, tape, addedAt: now });
    this.cells += tape.length;
    for (let offset = 0; offset < tape.length; offset += tape[offset]!) this.end++;
    while (this.cells > KEEP_CELLS || (this.chunks[this.first]?.addedAt ?? now) < now - KEEP_MS)
      this.cells -= this.chunks[this.first++]!.tape.length;
    if (2 * this.first < this.chunks.length) return;
    this.chunks = this.chunks.slice(this.first);
    this.first = 0;
  }

  /** The events from a number on, as many as fit in a message. Undefined if the first of them is no longer kept. */
  read(from: number): (Cut & { readonly next: number }) | undefined {
    const { chunks } = this;
    const start = from === this.end ? chunks.length : chunks.findLastIndex((chunk) => chunk.from === from);
    if (start < this.first) return undefined;
    let stop = start;
    let cells = 0;
    while (stop < chunks.length && (stop === start || cells + chunks[stop]!.tape.length <= MAX_CUT_CELLS))
      cells += chunks[stop++]!.tape.length;
    const tape = new Float64Array(cells);
    for (let index = start, offset = 0; index < stop; offset += chunks[index++]!.tape.length)
      tape.set(chunks[index]!.tape, offset);
    return { from, tape, next: chunks[stop]?.from ?? this.end };
  }
}
