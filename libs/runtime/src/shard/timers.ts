import TinyQueue from 'tinyqueue';
import type { Resident } from './resident';

interface Queued {
  readonly deadline: number;
  readonly resident: Resident;
}

const byDeadline = (a: Queued, b: Queued): number => a.deadline - b.deadline || a.resident.rank - b.resident.rank;
const isCurrent = ({ deadline, resident }: Queued): boolean => resident.queuedFor === deadline;

const MIN_STALE_TO_COMPACT = 1_024;

/** Actors by deadline. `queuedFor` is the token that tells a live queue item from a stale one. */
export class Timers {
  /** No actor is due before this. Reading it is all that a tick costs when none is. */
  earliest = Infinity;
  private queue = new TinyQueue<Queued>([], byDeadline);
  private staleCount = 0;

  set(resident: Resident, deadline: number): void {
    resident.deadline = deadline;
    // A deadline that moved later keeps its place, and is queued again when that comes up.
    if (deadline >= resident.queuedFor) return;
    this.clear(resident);
    resident.deadline = resident.queuedFor = deadline;
    this.queue.push({ deadline, resident });
    this.earliest = Math.min(this.earliest, deadline);
  }

  clear(resident: Resident): void {
    if (resident.queuedFor !== Infinity) this.staleCount++;
    resident.deadline = resident.queuedFor = Infinity;
    if (this.staleCount < Math.max(MIN_STALE_TO_COMPACT, this.queue.length / 2)) return;
    this.queue = new TinyQueue(this.queue.data.filter(isCurrent), byDeadline);
    this.staleCount = 0;
  }

  /** The actor with the earliest deadline. */
  next(): Resident | undefined {
    for (let head = this.queue.peek(); head !== undefined; head = this.queue.peek()) {
      const { resident, deadline } = head;
      if (isCurrent(head) && resident.deadline === deadline) {
        this.earliest = deadline;
        return resident;
      }
      this.queue.pop();
      if (!isCurrent(head)) continue;
      resident.queuedFor = Infinity;
      this.set(resident, resident.deadline);
    }
    this.earliest = Infinity;
    return undefined;
  }
}
