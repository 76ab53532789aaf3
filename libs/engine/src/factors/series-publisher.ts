import type { SeriesEvent } from '@tranche/contracts';
import type { SeriesMessage } from '@tranche/factors';
import type { Address, Lifetime, Shard } from '@tranche/runtime';
import type { SeriesStore } from './series-store';

/** Moves a shard's bars and signals from its outbox to the series store: in order, and only once they are journalled. */
export class SeriesPublisher {
  isBehind = false;

  constructor(
    private readonly life: Lifetime,
    private readonly shard: Shard,
    private readonly outbox: Address,
    private readonly store: SeriesStore,
  ) {}

  catchUp(): void {
    const rows = this.shard.stage.residents.get(this.outbox)?.image.rows;
    if (this.isBehind || !rows?.size) return;
    this.isBehind = true;
    this.life.spawn(this.publish(rows as Map<string, SeriesEvent[]>));
  }

  private async publish(rows: ReadonlyMap<string, SeriesEvent[]>): Promise<void> {
    const { life, shard, outbox, store } = this;
    while (rows.size > 0) {
      const keys = [...rows.keys()].sort((a, b) => Number(a) - Number(b));
      const events = keys.flatMap((key) => rows.get(key)!);
      await new Promise((resolve) => shard.answer(undefined, resolve));
      // A write that failed has ended this life, and then `persist` stops.
      await life.persist('publish factors', () => store.append(events));
      shard.notify(outbox, { type: 'published', keys } satisfies SeriesMessage);
    }
    this.isBehind = false;
  }
}
