import { InputError, instrumentKey, MILLISECOND, type Micros, type Setup } from '@tranche/contracts';
import type { FeedSnapshot, Market } from '@tranche/market';
import { CONFLICT, FORMAT_VERSION, readable, type KeyValue, type Versioned } from '@tranche/runtime';

const KEY = 'live-feed';

interface Stored extends Versioned {
  readonly generation: number;
  readonly totals: readonly (readonly [instrument: string, totals: FeedSnapshot['totals']])[];
}

/**
 * Says which live feed is the cluster's, and what had traded so far. Orders count the market's volume from their own
 * start, so a feed that starts again has to count on from there.
 */
export class FeedRecord {
  private storedTotals = '';

  /** Takes over from any earlier feed, and puts its totals into the market. */
  static async claim(control: KeyValue, setup: Setup, market: Market, now: Micros): Promise<FeedRecord> {
    for (;;) {
      const stored = await control.get<Stored>(KEY);
      const { generation: last = 0, totals = [] } = stored ? readable(stored.value) : {};
      const generation = Math.max(last + 1, Math.floor(now / MILLISECOND));
      const claim: Stored = { version: FORMAT_VERSION, generation, totals };
      const revision = await control.put(KEY, claim, stored?.revision ?? 0);
      if (revision === CONFLICT) continue;
      const byInstrument = new Map(totals);
      setup.instruments.forEach((instrument, index) => {
        const kept = byInstrument.get(instrumentKey(instrument));
        if (kept) market.restore(index, { format: 1, book: null, totals: kept });
      });
      return new FeedRecord(control, setup, market, generation, revision);
    }
  }

  private constructor(
    private readonly control: KeyValue,
    private readonly setup: Setup,
    private readonly market: Market,
    readonly generation: number,
    private revision: number,
  ) {}

  /** A store that does not answer is tried again at the next save. */
  async save(): Promise<void> {
    const { setup, market, generation } = this;
    const totals = setup.instruments.map((it, index) => [instrumentKey(it), market.snapshotOf(index).totals] as const);
    const text = JSON.stringify(totals);
    if (text === this.storedTotals) return;
    const stored: Stored = { version: FORMAT_VERSION, generation, totals };
    const revision = await this.control.put(KEY, stored, this.revision).catch(() => undefined);
    if (revision === CONFLICT) return this.assertOwn();
    if (revision !== undefined) [this.revision, this.storedTotals] = [revision, text];
  }

  async assertOwn(): Promise<void> {
    const stored = await this.control.get<Stored>(KEY).catch(() => undefined);
    if (stored === undefined) return;
    if (stored.value.generation > this.generation)
      throw new InputError('another live feed has taken over this cluster');
    // A write whose outcome was unknown has gone through.
    this.revision = Math.max(this.revision, stored.revision);
  }
}
