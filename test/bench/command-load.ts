import { percentile, secondsOf } from './measurement';

/** Sends one command to one order, and resolves once it is acknowledged. */
export type Send = (command: 'pause' | 'resume', order: number) => Promise<void>;

export async function inParallel(
  count: number,
  atOnce: number,
  work: (index: number) => Promise<unknown>,
): Promise<void> {
  let next = 0;
  const worker = async (): Promise<void> => {
    while (next < count) await work(next++);
  };
  await Promise.all(Array.from({ length: atOnce }, worker));
}

/** Pauses and resumes orders in turn, so that every command changes a state. No order has two commands in flight. */
export class CommandLoad {
  sent = 0;
  private readonly paused: boolean[];

  constructor(
    private readonly orders: number,
    private readonly send: Send,
  ) {
    this.paused = new Array<boolean>(orders).fill(false);
  }

  async run(atOnce: number, forSeconds: number): Promise<{ perSecond: number; p50Ms: number; p99Ms: number }> {
    const latencies: number[] = [];
    const endAt = performance.now() + forSeconds * 1_000;
    const worker = async (first: number): Promise<void> => {
      for (
        let order = first;
        performance.now() < endAt;
        order = order + atOnce < this.orders ? order + atOnce : first
      ) {
        const start = performance.now();
        await this.send(this.paused[order] ? 'resume' : 'pause', order);
        latencies.push(performance.now() - start);
        this.paused[order] = !this.paused[order];
      }
    };
    const seconds = await secondsOf(() => inParallel(atOnce, atOnce, worker));
    this.sent += latencies.length;
    return {
      perSecond: latencies.length / seconds,
      p50Ms: percentile(latencies, 0.5),
      p99Ms: percentile(latencies, 0.99),
    };
  }
}
