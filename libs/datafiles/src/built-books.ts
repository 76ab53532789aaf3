import type { Micros } from '@tranche/contracts';

/** Books that are built up from several rows. Each is published once for all the rows of one time. */
export class BuiltBooks<Book> {
  private readonly books: Book[] = [];
  private readonly changedAt: Micros[] = [];
  private changed: number[] = [];
  private time: Micros = 0;

  constructor(
    private readonly create: () => Book,
    private readonly publish: (book: Book, instrument: number, time: Micros) => void,
  ) {}

  /** The book that a row is about to change. */
  edit(instrument: number, time: Micros): Book {
    if (time !== this.time) this.flush();
    this.time = time;
    if (this.changedAt[instrument] !== time) this.changed.push(instrument);
    this.changedAt[instrument] = time;
    return (this.books[instrument] ??= this.create());
  }

  flush(): void {
    for (const instrument of this.changed) this.publish(this.books[instrument]!, instrument, this.time);
    this.changed = [];
  }
}
