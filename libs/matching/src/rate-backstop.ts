import { SECOND, type Micros } from '@tranche/contracts';

interface Sent {
  readonly parentId: string;
  readonly sentAt: Micros;
}

// An order that counts its seconds from another instant can fit two of its own allowances into one of ours.
const ALLOWANCES_PER_SECOND = 2;

/** Stops a runaway order. It counts by `sentAt`, so children that reach the venue in a burst are not held against it. */
export class RateBackstop {
  private readonly counts = new Map<string, number>();

  constructor(private readonly maxChildrenPerSecond: number) {}

  /** Counts a child, and gives the reason to reject it if it is one too many. */
  count(child: Sent): string | undefined {
    const key = keyOf(child);
    const count = (this.counts.get(key) ?? 0) + 1;
    this.counts.set(key, count);
    if (count <= ALLOWANCES_PER_SECOND * this.maxChildrenPerSecond) return undefined;
    return `the order sent ${count} children in one second; maxChildrenPerSecond is ${this.maxChildrenPerSecond}`;
  }

  forget(child: Sent): void {
    const key = keyOf(child);
    const count = this.counts.get(key)! - 1;
    if (count > 0) this.counts.set(key, count);
    else this.counts.delete(key);
  }
}

const keyOf = ({ parentId, sentAt }: Sent): string => `${parentId} ${Math.floor(sentAt / SECOND)}`;
