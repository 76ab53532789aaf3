export type Moments = readonly [count: number, mean: number, squares: number];

/** A running mean and deviation, by Welford's method, which stays accurate where prices are large and close together. */
export class Statistics {
  count = 0;
  private average = 0;
  private squares = 0;

  constructor(moments?: Moments) {
    if (moments) [this.count, this.average, this.squares] = moments;
  }

  get moments(): Moments {
    return [this.count, this.average, this.squares];
  }

  get mean(): number | null {
    return this.count > 0 ? this.average : null;
  }

  /** Of a sample, so it needs two values. */
  get deviation(): number | null {
    return this.count > 1 ? Math.sqrt(this.squares / (this.count - 1)) : null;
  }

  add(value: number): void {
    const distance = value - this.average;
    this.average += distance / ++this.count;
    this.squares += distance * (value - this.average);
  }
}
