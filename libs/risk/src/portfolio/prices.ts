import {
  instrumentKey,
  instrumentName,
  type Decimal,
  type Instrument,
  type InstrumentRef,
  type MarketView,
  type Quote,
} from '@tranche/contracts';

/** The instruments of a setup, and what they are worth now. */
export class Prices {
  private readonly instruments: Map<string, Instrument>;
  private readonly mids = new Map<Instrument, { quote: Quote; mid: Decimal | undefined }>();

  constructor(
    instruments: readonly Instrument[],
    private readonly market: MarketView,
  ) {
    this.instruments = new Map(instruments.map((instrument) => [instrumentKey(instrument), instrument]));
  }

  instrument(ref: InstrumentRef): Instrument {
    const instrument = this.instruments.get(instrumentKey(ref));
    if (!instrument) throw new Error(`${instrumentName(ref)} is not a known instrument`);
    return instrument;
  }

  /** A stock at its daily limit shows one side only, and is worth that side's price. */
  mid(instrument: Instrument): Decimal | undefined {
    const quote = this.market.quote(instrument);
    if (!quote) return undefined;
    const known = this.mids.get(instrument);
    if (known?.quote === quote) return known.mid;
    const { bid, ask } = quote;
    const mid = bid && ask ? bid.plus(ask).times('0.5') : (bid ?? ask);
    this.mids.set(instrument, { quote, mid });
    return mid;
  }
}
