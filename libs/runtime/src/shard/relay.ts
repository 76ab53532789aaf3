import type { Position, StepRecord } from '../records';
import type { Lifetime } from './lifetime';

/** Where something in the journal is copied to, off the path of commands. */
export interface Outlet<Item = unknown> {
  /** What it does, to follow "could not" in a log. */
  readonly purpose: string;
  /** Called for every record, so it has to be quick. */
  pick(steps: readonly StepRecord[], place: { readonly shard: string; readonly position: Position }): readonly Item[];
  /** Gets one record's items together, oldest first. It gets them again after a failure, and so does the next owner. */
  deliver(items: readonly Item[]): Promise<void>;
}

const RECORDS_PER_DELIVERY = 256;

/**
 * Feeds an outlet with a shard's acknowledged records. No checkpoint passes a record that is still waiting here, so
 * recovery finds it again, and archiving leaves it.
 */
export class Relay {
  private readonly waiting: { readonly position: Position; readonly items: readonly unknown[] }[] = [];
  private newest: Position = 0;
  private running = false;
  onDelivered = (): void => undefined;

  constructor(
    private readonly life: Lifetime,
    private readonly outlet: Outlet,
  ) {}

  covers(position: Position): boolean {
    return (this.waiting[0]?.position ?? Infinity) > position;
  }

  add(steps: readonly StepRecord[], position: Position): void {
    // Recovery starts its read again after a failure.
    if (position <= this.newest) return;
    this.newest = position;
    const items = this.outlet.pick(steps, { shard: this.life.shard, position });
    if (items.length === 0) return;
    this.waiting.push({ position, items });
    if (this.running) return;
    this.running = true;
    this.life.after(0, () => this.life.spawn(this.run()));
  }

  private async run(): Promise<void> {
    while (this.waiting.length > 0) {
      const records = this.waiting.slice(0, RECORDS_PER_DELIVERY);
      await this.life.persist(this.outlet.purpose, () => this.outlet.deliver(records.flatMap(({ items }) => items)));
      this.waiting.splice(0, records.length);
      this.onDelivered();
    }
    this.running = false;
  }
}
