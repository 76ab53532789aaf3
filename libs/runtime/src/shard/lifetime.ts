import { sleep, type Cancel, type Ports } from '../ports';
import { UnknownFormat } from '../records';

const FIRST_RETRY_MS = 20;
const LAST_RETRY_MS = 250;

export class Stopped extends Error {}

/** One owner's tenure of a shard. Whatever it started does nothing more once it has ended. */
export class Lifetime {
  ended = false;

  constructor(
    readonly shard: string,
    readonly ports: Ports,
    private readonly onFailure: (error: unknown) => void,
  ) {}

  after(delayMs: number, run: () => void): Cancel {
    return this.ports.clock.after(delayMs, () => {
      if (!this.ended) run();
    });
  }

  /** Runs background work. If it throws, the shard's memory can no longer be trusted. */
  spawn(work: Promise<void>): void {
    work.catch((error: unknown) => this.fail(error));
  }

  /** Has the shard's memory thrown away. */
  fail(error: unknown): void {
    if (!this.ended) this.onFailure(error);
  }

  /** Repeats an operation that is safe to repeat, through elections and reconnects, until it answers. */
  async persist<Result>(what: string, attempt: () => Promise<Result>): Promise<Result> {
    for (let delayMs = FIRST_RETRY_MS; !this.ended; delayMs = Math.min(2 * delayMs, LAST_RETRY_MS)) {
      try {
        const result = await attempt();
        if (!this.ended) return result;
      } catch (error) {
        if (error instanceof UnknownFormat) throw error;
        if (delayMs === FIRST_RETRY_MS && !this.ended) {
          this.ports.log.warn({ shard: this.shard, cause: String(error) }, `could not ${what}; trying again`);
        }
        await sleep(this.ports.clock, delayMs);
      }
    }
    throw new Stopped();
  }
}
