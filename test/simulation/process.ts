import type { Cancel, Clock, Log } from '@tranche/runtime';
import type { World } from './world';

/** One simulated process. All that would run in it passes through `run`, which is how it is frozen or killed. */
export class Process {
  isDead = false;
  /** It runs, and reaches neither the store nor the network. */
  isCutOff = false;
  readonly subscriptions = new Set<Cancel>();
  private backlog: (() => void)[] | undefined;

  readonly clock: Clock = {
    now: () => this.world.clock.now(),
    after: (delayMs, work) => {
      let isCancelled = false;
      const cancel = this.world.clock.after(delayMs, () => this.run(() => isCancelled || work()));
      return () => {
        isCancelled = true;
        cancel();
      };
    },
  };

  readonly log: Log = {
    info: (details, message) => this.world.trace(`${this.name}: ${message} ${JSON.stringify(details)}`),
    warn: (details, message) => this.log.info(details, message),
    error: ({ err, ...details }: { err?: Error }, message) =>
      void this.world.errors.push(`${this.name}: ${message} ${JSON.stringify(details)} ${err?.stack ?? ''}`),
  };

  constructor(
    readonly world: World,
    readonly name: string,
  ) {}

  get isFrozen(): boolean {
    return this.backlog !== undefined;
  }

  run(work: () => void): void {
    if (this.isDead) return;
    if (this.backlog) this.backlog.push(work);
    else work();
  }

  /** Its subscriptions stay, as those of a stopped process do. */
  freeze(): void {
    this.backlog ??= [];
  }

  thaw(): void {
    const backlog = this.backlog ?? [];
    this.backlog = undefined;
    for (const work of backlog) this.clock.after(0, work);
  }

  kill(): void {
    this.isDead = true;
    for (const unsubscribe of this.subscriptions) unsubscribe();
  }
}
