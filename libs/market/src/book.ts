import { BookField, EventField, type Micros, type Side, type Tape } from '@tranche/contracts';

const NO_BOOK: Tape = new Float64Array(BookField.levels).fill(NaN).fill(0, BookField.bidCount, BookField.lastPrice);

/** An instrument's latest book, read in place. Figures are scaled integers; `buy` is the side of the bids. */
export class Book {
  private tape = NO_BOOK;
  private offset = 0;
  private own = NO_BOOK;

  get exists(): boolean {
    return this.tape !== NO_BOOK;
  }

  /** True while it points into a tape that is not its own. */
  get isBorrowed(): boolean {
    return this.tape !== this.own;
  }

  get time(): Micros {
    return this.tape[this.offset + EventField.time]!;
  }

  get lastPrice(): number {
    return this.tape[this.offset + BookField.lastPrice]!;
  }

  /** NaN unless it has both sides and is not crossed. */
  get mid(): number {
    if (this.depth('buy') === 0 || this.depth('sell') === 0) return NaN;
    const bid = this.price('buy', 0);
    const ask = this.price('sell', 0);
    return bid <= ask ? (bid + ask) / 2 : NaN;
  }

  depth(side: Side): number {
    return this.tape[this.offset + (side === 'buy' ? BookField.bidCount : BookField.askCount)]!;
  }

  price(side: Side, level: number): number {
    return this.tape[this.firstCell(side) + 2 * level]!;
  }

  size(side: Side, level: number): number {
    return this.tape[this.firstCell(side) + 2 * level + 1]!;
  }

  /** 0 where no such level is shown. */
  sizeAt(side: Side, price: number): number {
    const first = this.firstCell(side);
    const end = first + 2 * this.depth(side);
    for (let cell = first; cell < end; cell += 2) if (this.tape[cell] === price) return this.tape[cell + 1]!;
    return 0;
  }

  pointAt(tape: Tape, offset: number): void {
    this.tape = tape;
    this.offset = offset;
  }

  copyOut(): void {
    const cells = this.cells();
    if (this.own === NO_BOOK || this.own.length < cells.length) this.own = cells.slice();
    else this.own.set(cells);
    this.pointAt(this.own, 0);
  }

  cells(): Tape {
    return this.tape.subarray(this.offset, this.offset + this.tape[this.offset + EventField.size]!);
  }

  private firstCell(side: Side): number {
    return this.offset + BookField.levels + (side === 'buy' ? 0 : 2 * this.depth('buy'));
  }
}
