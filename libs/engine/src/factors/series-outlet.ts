import type { SeriesEvent } from '@tranche/contracts';
import { SERIES_KIND } from '@tranche/factors';
import { kindOf, type Outlet, type StepRecord } from '@tranche/runtime';
import type { SeriesStore } from './series-store';

/** Copies one shard's bars and signals from the journal to the series store, in order. */
export class SeriesOutlet implements Outlet<SeriesEvent> {
  readonly purpose = 'publish factors';
  private waiting = 0;

  constructor(private readonly store: SeriesStore) {}

  get isBehind(): boolean {
    return this.waiting > 0;
  }

  pick(steps: readonly StepRecord[]): SeriesEvent[] {
    const events: SeriesEvent[] = [];
    for (const { actor, rows } of steps) {
      if (rows === undefined || kindOf(actor) !== SERIES_KIND) continue;
      for (const [, batch] of rows) for (const event of (batch ?? []) as SeriesEvent[]) events.push(event);
    }
    this.waiting += events.length;
    return events;
  }

  async deliver(events: readonly SeriesEvent[]): Promise<void> {
    await this.store.append(events);
    this.waiting -= events.length;
  }
}
