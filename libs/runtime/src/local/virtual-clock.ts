import TinyQueue from 'tinyqueue';
import type { Cancel, Clock } from '../ports';

interface Task {
  readonly at: number;
  readonly order: number;
  run: (() => void) | undefined;
}

const promisesSettled = (): Promise<void> => new Promise((resolve) => setImmediate(resolve));

/** Steps from deadline to deadline. Promises settle between tasks, so a run does not depend on the machine. */
export class VirtualClock implements Clock {
  private time = 0;
  private scheduled = 0;
  private readonly tasks = new TinyQueue<Task>([], (a, b) => a.at - b.at || a.order - b.order);

  now(): number {
    return this.time;
  }

  after(delayMs: number, run: () => void): Cancel {
    const task: Task = { at: this.time + delayMs, order: this.scheduled++, run };
    this.tasks.push(task);
    return () => (task.run = undefined);
  }

  /** Runs every task that falls due in the next `durationMs`. */
  async runFor(durationMs: number): Promise<void> {
    const end = this.time + durationMs;
    await promisesSettled();
    while ((this.tasks.peek()?.at ?? Infinity) <= end) {
      const { at, run } = this.tasks.pop()!;
      if (run === undefined) continue;
      this.time = at;
      run();
      await promisesSettled();
    }
    this.time = end;
  }
}
