import type { Decimal, Instrument, InstrumentRef, MarketView, Setup } from '@tranche/contracts';
import { instrumentIn } from '@tranche/market';

/** The instruments of a setup, and what they are worth now. */
export class Prices {
  constructor(
    private readonly setup: Pick<Setup, 'instruments'>,
    private readonly market: MarketView,
  ) {}

  instrument(reference: InstrumentRef): Instrument {
    return instrumentIn(this.setup, reference);
  }

  /** A stock at its daily limit shows one side only, and is worth that side's price. */
  mid(instrument: Instrument): Decimal | undefined {
    const quote = this.market.quote(instrument);
    return quote && (quote.mid ?? quote.bid ?? quote.ask);
  }
}
