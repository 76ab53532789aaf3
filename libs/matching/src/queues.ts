import type { Side } from '@tranche/contracts';
import type { Book } from '@tranche/market';
import { LevelRows } from './level-rows';
import type { Cohort, QueueRow, SimulatorStep } from './stored';

export interface Place {
  readonly side: Side;
  readonly price: number;
  readonly sequence: number;
}

/**
 * The displayed size ahead of our resting children. It is kept by level, not by child, and only where there is
 * some, so a book changes at most one row for each level that it shows, however many children wait there.
 */
export class Queues extends LevelRows<QueueRow> {
  ahead({ side, price, sequence }: Place): number {
    return this.get(side, price)?.cohorts.findLast(([from]) => from <= sequence)?.[1] ?? 0;
  }

  join({ side, price, sequence }: Place, displayed: number, step: SimulatorStep): void {
    const cohorts = this.get(side, price)?.cohorts ?? [];
    if (displayed <= (cohorts.at(-1)?.[1] ?? 0)) return;
    this.put({ kind: 'queue', side, price, cohorts: [...cohorts, [sequence, displayed]] }, step);
  }

  payDown(side: Side, price: number, volume: number, step: SimulatorStep): void {
    const queue = this.get(side, price);
    if (!queue) return;
    const cohorts = queue.cohorts.flatMap(([from, ahead]): Cohort[] =>
      ahead > volume ? [[from, ahead - volume]] : [],
    );
    if (cohorts.length > 0) this.put({ ...queue, cohorts }, step);
    else this.remove(queue, step);
  }

  protected revised(queue: QueueRow, book: Book): QueueRow | undefined {
    const { cohorts } = queue;
    const displayed = book.sizeAt(queue.side, queue.price);
    if (displayed >= cohorts[cohorts.length - 1]![1]) return queue;
    if (displayed === 0) return undefined;
    const first = cohorts.findIndex(([, ahead]) => ahead >= displayed);
    return { ...queue, cohorts: [...cohorts.slice(0, first), [cohorts[first]![0], displayed]] };
  }
}
