import { Decimal, type Instrument, type Traded } from '@tranche/contracts';

export interface TotalsSnapshot {
  readonly source: 'none' | 'books' | 'trades';
  /** A scaled integer of any length. */
  readonly volume: string;
  readonly turnover: number;
  readonly lastTotalVolume: number | null;
}

const WRAP = 2 ** 52;

/** What a feed has traded. A busy feed's scaled volume outgrows a double, so it is kept in two. */
export class TradedTotals {
  private source: TotalsSnapshot['source'] = 'none';
  private wraps = 0;
  private rest = 0;
  private turnover = 0;
  private lastTotalVolume = NaN;
  private cached: Traded | undefined;

  constructor(private readonly instrument: Instrument) {}

  /** Scaled, to the nearest double. NaN while the feed has shown none. */
  get volume(): number {
    return this.source === 'none' ? NaN : this.wraps * WRAP + this.rest;
  }

  addTrade(price: number, quantity: number): void {
    this.source = 'trades';
    this.add(price, quantity);
  }

  /**
   * Takes a book's cumulative volume and returns its growth, which counts only until the feed shows a trade.
   * The first figure, and one that has fallen (a new day), only set the level to count from.
   */
  addTotalVolume(price: number, totalVolume: number): number {
    const growth = totalVolume > this.lastTotalVolume ? totalVolume - this.lastTotalVolume : 0;
    this.lastTotalVolume = totalVolume;
    if (this.source !== 'trades') {
      this.source = 'books';
      this.add(price, growth);
    }
    return growth;
  }

  read(): Traded | undefined {
    if (this.source === 'none') return undefined;
    const { priceDecimals, quantityDecimals } = this.instrument;
    return (this.cached ??= {
      volume: new Decimal(`${this.exactVolume()}e-${quantityDecimals}`),
      turnover: this.turnover / 10 ** (priceDecimals + quantityDecimals),
    });
  }

  snapshot(): TotalsSnapshot {
    const lastTotalVolume = Number.isNaN(this.lastTotalVolume) ? null : this.lastTotalVolume;
    return { source: this.source, volume: String(this.exactVolume()), turnover: this.turnover, lastTotalVolume };
  }

  restore({ source, volume, turnover, lastTotalVolume }: TotalsSnapshot): void {
    this.source = source;
    this.setVolume(BigInt(volume));
    this.turnover = turnover;
    this.lastTotalVolume = lastTotalVolume ?? NaN;
    this.cached = undefined;
  }

  private add(price: number, quantity: number): void {
    if (quantity < WRAP - this.rest) this.rest += quantity;
    else this.setVolume(this.exactVolume() + BigInt(quantity));
    this.turnover += price * quantity;
    this.cached = undefined;
  }

  private exactVolume(): bigint {
    return BigInt(this.wraps) * BigInt(WRAP) + BigInt(this.rest);
  }

  private setVolume(volume: bigint): void {
    this.wraps = Number(volume / BigInt(WRAP));
    this.rest = Number(volume % BigInt(WRAP));
  }
}
