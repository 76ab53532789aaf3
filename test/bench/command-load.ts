import { median, percentile, secondsOf, type Measurement } from './measurement';

export const AT_ONCE = 256;
const WARM_UP_SECONDS = 3;
const RUN_SECONDS = 3;
const RUNS = 3;
export const STATE_AFTER = { pause: 'Pause', resume: 'Placing' };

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

export async function measureLoad(label: string, orders: number, load: CommandLoad): Promise<Measurement[]> {
  await load.run(AT_ONCE, WARM_UP_SECONDS);
  const runs = [];
  while (runs.length < RUNS) runs.push(await load.run(AT_ONCE, RUN_SECONDS));
  const alone = await load.run(1, RUN_SECONDS);
  const row = (name: string, value: number, unit: string) => ({
    name: `${label}: ${name}`,
    size: `${orders} orders`,
    value,
    unit,
  });
  return [
    row(`${AT_ONCE} at once`, median(runs.map((run) => run.perSecond)), 'commands/s'),
    row(`${AT_ONCE} at once, p99`, median(runs.map((run) => run.p99Ms)), 'ms'),
    row('one at a time, p50', alone.p50Ms, 'ms'),
    row('one at a time, p99', alone.p99Ms, 'ms'),
  ];
}
