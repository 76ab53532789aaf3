import TinyQueue from 'tinyqueue';

const SLACK = 64;

/** A priority queue whose items may lapse where they lie. A lapsed item is never returned and must not revive. */
export class LiveQueue<Item> {
  private heap: TinyQueue<Item>;
  private compactAt = SLACK;

  constructor(
    private readonly compare: (a: Item, b: Item) => number,
    private readonly isLive: (item: Item) => boolean,
  ) {
    this.heap = new TinyQueue([], compare);
  }

  push(item: Item): void {
    if (this.heap.length >= this.compactAt) {
      this.heap = new TinyQueue(this.heap.data.filter(this.isLive), this.compare);
      this.compactAt = 2 * this.heap.length + SLACK;
    }
    this.heap.push(item);
  }

  peek(): Item | undefined {
    const { heap } = this;
    while (heap.length > 0) {
      const first = heap.peek()!;
      if (this.isLive(first)) return first;
      heap.pop();
    }
    return undefined;
  }

  pop(): Item | undefined {
    return this.peek() === undefined ? undefined : this.heap.pop();
  }
}
