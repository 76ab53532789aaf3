import {
  instrumentName,
  MILLISECOND,
  type Instrument,
  type InstrumentInput,
  type InstrumentRef,
  type LiveSource,
  type Micros,
  type Tape,
} from '@tranche/contracts';
import type { Log } from '@tranche/runtime';
import type { Ccxt } from './ccxt';
import { Exchange } from './exchange';
import { describeInstrument } from './instruments';
import { MarketEncoder } from './market-encoder';
import { Subscription } from './subscription';
import { VenueStream } from './venue-stream';

export interface FeedListener {
  /** One book or some trades, stamped as they arrived. An empty book says that the instrument's feed is broken. */
  onTape(tape: Tape): void;
  /** Follows each such empty book. */
  onGap?(instrument: number, reason: string): void;
}

export interface ExchangeFeed {
  /** Resolves once each of them has had a book. */
  readonly whole: Promise<unknown>;
  stop(): void;
}

/** The exchanges of a scenario, with their markets loaded. */
export class Exchanges {
  private lastTime: Micros = 0;

  static async open(ccxt: Ccxt, sources: readonly LiveSource[], environment: NodeJS.ProcessEnv): Promise<Exchanges> {
    const exchanges = sources.map((source) => new Exchange(ccxt, source, environment));
    await Promise.all(exchanges.map((exchange) => exchange.loadMarkets()));
    return new Exchanges(new Map(exchanges.map((exchange) => [exchange.source.venue, exchange])));
  }

  private constructor(private readonly byVenue: ReadonlyMap<string, Exchange>) {}

  /** Adds what the scenario leaves out to an instrument of a live venue. */
  describe(given: InstrumentRef & Partial<InstrumentInput>): Partial<InstrumentInput> {
    const exchange = this.byVenue.get(given.venue);
    return exchange ? describeInstrument(given, exchange.market(given.symbol), exchange.precisionMode) : given;
  }

  stream(instruments: readonly Instrument[], listener: FeedListener, log: Log): ExchangeFeed {
    const carried = instruments.flatMap((instrument, index) => {
      const exchange = this.byVenue.get(instrument.venue);
      return exchange ? { exchange, index, ...this.subscribe(exchange, instrument, index, listener, log) } : [];
    });
    const streams = [...this.byVenue.values()].map((exchange) => {
      const own = carried.filter((each) => each.exchange === exchange);
      return new VenueStream(
        exchange,
        own.map(({ subscription }) => subscription),
      );
    });
    let isStopped = false;
    return {
      whole: Promise.all(carried.map(({ firstBook }) => firstBook)),
      stop() {
        if (isStopped) return;
        isStopped = true;
        for (const stream of streams) stream.stop();
        for (const { index, encoder } of carried) {
          const details = { instrument: instrumentName(instruments[index]!), count: encoder.inexact };
          if (encoder.inexact > 0) log.warn(details, 'values were left out, since they could not be held exactly');
        }
      },
    };
  }

  private subscribe(
    exchange: Exchange,
    instrument: Instrument,
    index: number,
    listener: FeedListener,
    log: Log,
  ): { subscription: Subscription; encoder: MarketEncoder; firstBook: Promise<void> } {
    const { symbol } = exchange.market(instrument.symbol);
    const details = { instrument: instrumentName(instrument), market: symbol };
    const encoder = new MarketEncoder(instrument, index, exchange.source.depth, () => this.stamp(), log);
    let onBook!: () => void;
    const firstBook = new Promise<void>((resolve) => (onBook = resolve));
    const subscription = new Subscription(symbol, encoder, {
      onTape: (tape) => listener.onTape(tape),
      onLost(error) {
        const reason = exchange.reasonOf(error);
        log.warn({ ...details, reason }, 'the live feed has a gap; there is no book until it is back');
        listener.onGap?.(index, reason);
      },
      onBack() {
        log.info(details, 'the book is live');
        onBook();
      },
    });
    return { subscription, encoder, firstBook };
  }

  /** No two events share a time, so a recording plays in the order in which they came. */
  private stamp(): Micros {
    return (this.lastTime = Math.max(this.lastTime + 1, Date.now() * MILLISECOND));
  }
}
