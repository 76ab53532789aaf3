import type { Micros } from '@tranche/contracts';
import { LiveQueue } from '@tranche/market';
import type { OpenChild } from './open-child';

/** Open children by one of their times. Ties have a fixed order, so that a restart changes nothing. */
export class Timers {
  private readonly children: LiveQueue<OpenChild>;

  constructor(
    private readonly field: 'effectiveAt' | 'expiresAt',
    isWaiting: (child: OpenChild) => boolean,
  ) {
    this.children = new LiveQueue((a, b) => a.order[field]! - b.order[field]! || this.tieBreak(a, b), isWaiting);
  }

  get next(): Micros {
    return this.children.peek()?.order[this.field] ?? Infinity;
  }

  add(child: OpenChild): void {
    if (child.order[this.field] !== undefined) this.children.push(child);
  }

  take(): OpenChild {
    return this.children.pop()!;
  }

  // A child's sequence is renewed when it starts, which would move it within the heap of expiries.
  private tieBreak(a: OpenChild, b: OpenChild): number {
    if (this.field === 'effectiveAt') return a.sequence - b.sequence;
    return a.order.id < b.order.id ? -1 : 1;
  }
}
