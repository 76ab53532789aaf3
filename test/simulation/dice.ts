import { randomSequence } from '@tranche/contracts';

/** Every choice of a run comes from here, so its seed replays it. */
export class Dice {
  readonly next: () => number;

  constructor(seed: number) {
    this.next = randomSequence(seed);
  }

  chance(probability: number): boolean {
    return this.next() < probability;
  }

  /** Both ends are possible. */
  int(min: number, max: number): number {
    return min + Math.floor(this.next() * (max - min + 1));
  }

  pick<Item>(items: readonly Item[]): Item {
    return items[this.int(0, items.length - 1)]!;
  }

  /** A value now and then, for an optional field. */
  maybe<Value>(probability: number, value: Value): Value | undefined {
    return this.chance(probability) ? value : undefined;
  }

  /** A sequence of its own, so that the draws of one part do not shift those of another. */
  fork(): Dice {
    return new Dice(this.int(0, 2 ** 31));
  }
}
