import {
  BookField,
  EventField,
  EventKind,
  fromIso,
  hashText,
  instrumentSchema,
  MILLISECOND,
  MINUTE,
  randomAt,
  randomSequence,
  SECOND,
  TRADE_SIZE,
  TradeField,
  type Instrument,
  type InstrumentInput,
  type Micros,
  type Tape,
} from '@tranche/contracts';

export interface SyntheticOptions {
  /** Books for each instrument. */
  readonly snapshots: number;
  readonly seed?: number;
  readonly symbols?: readonly string[];
  readonly venue?: string;
  readonly start?: Micros;
  /** Between two books of an instrument. Default: 100 ms. */
  readonly interval?: Micros;
  /** The chance of a trade between two books. Default: 0.5. */
  readonly tradeChance?: number;
  /** Adds SYMBOL-PERP for each symbol, which follows it at a moving basis. */
  readonly perpetual?: boolean;
}

export interface SyntheticMarket {
  /** As a scenario file lists them. */
  readonly listing: readonly InstrumentInput[];
  readonly instruments: readonly Instrument[];
  readonly firstTime: Micros;
  readonly lastTime: Micros;
  /** The same events on every call. */
  tapes(): Iterable<Tape>;
}

export const SYNTHETIC_DEPTH = 10;

const BOOK_SIZE = BookField.levels + 4 * SYNTHETIC_DEPTH;
const TAPE_CELLS = 2 ** 17;
const GRID = { tickSize: '0.01', lotSize: '1' };
const FIRST_PRICE_TICKS = 10_000;
const VOLATILITY_PER_ROOT_SECOND = 1e-4;
// Pulls a price back towards its start, so that no run is long enough to take it to zero.
const REVERSION_PER_STEP = 1e-5;
const BASIS_SWING = 0.002;
const BASIS_PERIOD: Micros = 10 * MINUTE;
const STEPS_THAT_A_SIZE_LASTS = 8;

/** One instrument's best prices, in ticks. */
interface Touch {
  readonly seed: number;
  bid: number;
  ask: number;
}

class Simulation {
  private cells = new Float64Array(TAPE_CELLS);
  private used = 0;
  readonly full: Tape[] = [];
  private readonly random: () => number;
  private readonly touches: Touch[];
  private readonly logPrices: number[];
  private readonly tick: number;
  private readonly lot: number;

  constructor(
    private readonly options: Required<SyntheticOptions>,
    instruments: readonly Instrument[],
  ) {
    const { priceDecimals = 0, quantityDecimals = 0 } = instruments[0] ?? {};
    this.random = randomSequence(hashText(String(options.seed)));
    this.touches = instruments.map(({ symbol }) => ({ seed: hashText(`${options.seed} ${symbol}`), bid: 0, ask: 0 }));
    this.logPrices = options.symbols.map(() => 0);
    this.tick = Number(`${GRID.tickSize}e${priceDecimals}`);
    this.lot = Number(`${GRID.lotSize}e${quantityDecimals}`);
  }

  /** The trades since the books before, and then every instrument's new book. */
  step(step: number): void {
    const { start, interval, tradeChance } = this.options;
    const { touches, logPrices, random } = this;
    const time = start + step * interval;
    const tradeTime = time - Math.floor((random() * interval) / MILLISECOND) * MILLISECOND;
    for (let index = 0; index < touches.length; index++)
      if (step > 0 && random() < tradeChance) this.trade(tradeTime, index);
    // Three uniform numbers add up to a bell with a deviation of one half.
    const spread = 2 * VOLATILITY_PER_ROOT_SECOND * Math.sqrt(interval / SECOND);
    for (let index = 0; index < logPrices.length; index++)
      logPrices[index] = logPrices[index]! * (1 - REVERSION_PER_STEP) + spread * (random() + random() + random() - 1.5);
    for (let index = 0; index < touches.length; index++) {
      const isPerpetual = index >= logPrices.length;
      const basis = isPerpetual
        ? BASIS_SWING * (Math.sin((2 * Math.PI * (time - start)) / BASIS_PERIOD) + (random() - 0.5) / 10)
        : 0;
      const touch = touches[index]!;
      touch.bid = Math.max(
        SYNTHETIC_DEPTH,
        Math.floor(FIRST_PRICE_TICKS * Math.exp(logPrices[index % logPrices.length]! + basis)),
      );
      touch.ask = touch.bid + (random() < 0.8 ? 1 : 2);
      this.book(time, index, step);
    }
  }

  cut(): void {
    if (this.used > 0) this.full.push(this.cells.subarray(0, this.used));
    this.cells = new Float64Array(TAPE_CELLS);
    this.used = 0;
  }

  private trade(time: Micros, instrument: number): void {
    const at = this.begin(TRADE_SIZE, time, EventKind.trade, instrument);
    const { bid, ask } = this.touches[instrument]!;
    const buys = this.random() < 0.5;
    this.cells[at + TradeField.price] = (buys ? ask : bid) * this.tick;
    this.cells[at + TradeField.quantity] = (1 + Math.floor(200 * this.random() ** 3)) * this.lot;
    this.cells[at + TradeField.side] = buys ? 1 : -1;
    this.cells[at + TradeField.order] = NaN;
  }

  private book(time: Micros, instrument: number, step: number): void {
    const at = this.begin(BOOK_SIZE, time, EventKind.book, instrument);
    const { cells } = this;
    const { seed, bid, ask } = this.touches[instrument]!;
    cells[at + BookField.bidCount] = cells[at + BookField.askCount] = SYNTHETIC_DEPTH;
    cells[at + BookField.lastPrice] = cells[at + BookField.totalVolume] = NaN;
    for (let level = 0; level < 2 * SYNTHETIC_DEPTH; level++) {
      const ticks = level < SYNTHETIC_DEPTH ? bid - level : ask + level - SYNTHETIC_DEPTH;
      const draw = randomAt(seed + ticks, Math.floor((step + ticks) / STEPS_THAT_A_SIZE_LASTS));
      cells[at + BookField.levels + 2 * level] = ticks * this.tick;
      cells[at + BookField.levels + 2 * level + 1] = (200 + Math.floor(1800 * draw * draw)) * this.lot;
    }
  }

  private begin(size: number, time: Micros, kind: number, instrument: number): number {
    if (this.used + size > TAPE_CELLS) this.cut();
    const { cells, used: at } = this;
    cells[at + EventField.size] = size;
    cells[at + EventField.time] = time;
    cells[at + EventField.kind] = kind;
    cells[at + EventField.instrument] = instrument;
    this.used += size;
    return at;
  }
}

/** A seeded random walk near 100.00, as ten-level books with trades at their best prices. It does no I/O. */
export function syntheticMarket(given: SyntheticOptions): SyntheticMarket {
  const { snapshots, seed = 1, symbols = ['ABC'], venue = 'sim', perpetual = false, tradeChance = 0.5 } = given;
  const { start = fromIso('2026-03-02T14:30:00Z'), interval = 100 * MILLISECOND } = given;
  const names = [...symbols, ...(perpetual ? symbols.map((symbol) => `${symbol}-PERP`) : [])];
  const listing = names.map((symbol) => ({ venue, symbol, ...GRID }));
  const instruments = listing.map((instrument) => instrumentSchema.parse(instrument));
  return {
    listing,
    instruments,
    firstTime: start,
    lastTime: start + (snapshots - 1) * interval,
    *tapes() {
      const simulation = new Simulation(
        { snapshots, seed, symbols, venue, perpetual, tradeChance, start, interval },
        instruments,
      );
      for (let step = 0; step < snapshots; step++) {
        simulation.step(step);
        if (simulation.full.length > 0) yield* simulation.full.splice(0);
      }
      simulation.cut();
      yield* simulation.full;
    },
  };
}
