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
  private tape = NO_EVENTS;
  private offset = 0;
  /** How many events lie before the offset `countedTo`. */
  private counted = 0;
  private countedTo = 0;
  private readonly tapes: AsyncIterator<Tape> | Iterator<Tape>;

  constructor(tapes: Tapes) {
    this.tapes = Symbol.asyncIterator in tapes ? tapes[Symbol.asyncIterator]() : tapes[Symbol.iterator]();
  }

  /** How many events have been cut. */
  get events(): number {
    this.countThrough(Infinity, this.offset, Infinity);
    return this.counted;
  }

  /** The time of the next event; Infinity at the end of the data. */
  async nextTime(): Promise<Micros> {
    while (this.offset === this.tape.length) {
      this.countThrough(Infinity, this.offset, Infinity);
      const next = await this.tapes.next();
      if (next.done) return Infinity;
      this.tape = next.value;
      this.offset = this.countedTo = 0;
    }
    return this.tape[this.offset + EventField.time]!;
  }

  /** The next events up to a time, from the tape that `nextTime` has loaded, within the limits. */
  cut(through: Micros, maxCells = Infinity, maxEvents = Infinity): Cut {
    const { tape, offset: start, events: from } = this;
    // Walking a tape that is not yet in the processor's cache takes longer than playing it, so count it afterwards.
    const takesAll = through >= Number.MAX_SAFE_INTEGER && maxCells === Infinity && maxEvents === Infinity;
    if (!takesAll) this.countThrough(through, Math.min(tape.length, start + maxCells), maxEvents);
    this.offset = takesAll ? tape.length : this.countedTo;
    return { from, tape: tape.subarray(start, this.offset) };
  }

  private countThrough(time: Micros, end: number, maxEvents: number): void {
    const { tape } = this;
    let offset = this.countedTo;
    let count = 0;
    for (; offset < end && count < maxEvents && tape[offset + EventField.time]! <= time; count++) {
      offset += tape[offset]! | 0;
    }
    this.countedTo = offset;
    this.counted += count;
  }
}
