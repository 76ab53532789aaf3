import { EventField, type Micros, type Tape } from '@tranche/contracts';

export type Tapes = AsyncIterable<Tape> | Iterable<Tape>;

const NO_EVENTS: Tape = new Float64Array(0);

export interface Cut {
  /** The number of its first event. */
  readonly from: number;
  readonly tape: Tape;
}

/** Reads a feed's tapes in cuts that end where the caller has something to do. */
export class TapeCursor {
  /** How many events have been cut. */
  events = 0;
  private tape = NO_EVENTS;
  private offset = 0;
  private readonly tapes: AsyncIterator<Tape> | Iterator<Tape>;

  constructor(tapes: Tapes) {
    this.tapes = Symbol.asyncIterator in tapes ? tapes[Symbol.asyncIterator]() : tapes[Symbol.iterator]();
  }

  /** The time of the next event; Infinity at the end of the data. */
  async nextTime(): Promise<Micros> {
    while (this.offset === this.tape.length) {
      const next = await this.tapes.next();
      if (next.done) return Infinity;
      this.tape = next.value;
      this.offset = 0;
    }
    return this.tape[this.offset + EventField.time]!;
  }

  /** The next events up to a time, from the tape that `nextTime` has loaded, within the limits. */
  cut(through: Micros, maxCells = Infinity, maxEvents = Infinity): Cut {
    const { tape, offset: start, events: from } = this;
    const end = Math.min(tape.length, start + maxCells);
    let offset = start;
    let count = 0;
    for (; offset < end && count < maxEvents && tape[offset + EventField.time]! <= through; count++) {
      offset += tape[offset]! | 0;
    }
    this.offset = offset;
    this.events += count;
    return { from, tape: tape.subarray(start, offset) };
  }
}
