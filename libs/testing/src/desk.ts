import {
  fromIso,
  InputError,
  instrumentName,
  scale,
  seconds,
  settingsSchema,
  timeSchema,
  toIso,
  validate,
  decimalSchema,
  type Instrument,
  type InstrumentRef,
  type Reply,
  type SettingsInput,
  type Setup,
  type VolumeProfile,
} from '@tranche/contracts';
import {
  LocalHost,
  publicEvent,
  TradingLog,
  type ChildView,
  type OperationName,
  type PublicEvent,
} from '@tranche/engine';
import { TapeWriter, type Level } from '@tranche/market';
import { withAlgorithms, type OrderRequestInput, type OrderView } from '@tranche/orders';
import type { PortfolioView } from '@tranche/risk';

type Amount = string | number;
type LevelInput = readonly [price: Amount, quantity: Amount];
type OrderReply = Reply<{ order: OrderView; warnings?: readonly string[] }>;
type EventOf<Type> = Extract<PublicEvent, { type: Type }>;

export interface DeskOptions extends Partial<SettingsInput> {
  /** ISO 8601. The default is a Monday at which the US market is open. */
  readonly start?: string;
  readonly profiles?: readonly VolumeProfile[];
  /** Your own algorithms, from `defineAlgorithm`. */
  readonly algorithms?: readonly unknown[];
}

/** Venue and symbol default to those of the first instrument, here and in an order. */
export interface BookInput extends Partial<InstrumentRef> {
  readonly bids: readonly LevelInput[];
  readonly asks: readonly LevelInput[];
  readonly lastPrice?: Amount;
  readonly totalVolume?: Amount;
}

export interface TradeInput extends Partial<InstrumentRef> {
  readonly price: Amount;
  readonly quantity: Amount;
  /** The aggressor's. */
  readonly side?: 'buy' | 'sell';
}

export type OrderInput = Omit<OrderRequestInput, keyof InstrumentRef> & Partial<InstrumentRef>;

const DEFAULT_START = '2026-03-02T15:00:00Z';
const DEFAULT_INSTRUMENT = { venue: 'sim', symbol: 'ABC', tickSize: '0.01', lotSize: '1' };
const AGGRESSOR = { buy: 1, sell: -1 };

function accepted<Body>(reply: Reply<Body>): Body {
  if (reply.ok) return reply;
  throw new InputError(reply.error.message);
}

/** Opens a trading desk on the real actors, with a market and a clock that only the test moves. */
export async function openDesk(options: DeskOptions = {}): Promise<Desk> {
  const { start = DEFAULT_START, profiles = [], algorithms = [], ...settings } = options;
  const setup = {
    ...accepted(validate(settingsSchema, { instruments: [DEFAULT_INSTRUMENT], ...settings })).value,
    profiles,
  };
  const log = new TradingLog();
  const host = await LocalHost.start({
    setup,
    startsAt: fromIso(accepted(validate(timeSchema, start, 'start')).value),
    algorithms: withAlgorithms(algorithms),
    keepJournal: true,
    onStored: ({ record }) => record.steps.forEach((step) => log.add(step)),
  });
  return new Desk(setup, host, log);
}

/** Await each action. When it resolves, all that follows from it at that moment has happened. */
export class Desk {
  constructor(
    private readonly setup: Setup,
    private readonly host: LocalHost,
    private readonly log: TradingLog,
  ) {}

  get now(): string {
    return toIso(this.host.time);
  }

  get alerts(): EventOf<'alert'>[] {
    return this.log.alerts.map(publicEvent) as EventOf<'alert'>[];
  }

  book(book: BookInput): Promise<void> {
    const { instrument, price, quantity } = this.scalesOf(book);
    const levels = (side: readonly LevelInput[]): Level[] => side.map((level) => [price(level[0]), quantity(level[1])]);
    return this.play(
      new TapeWriter().book({
        time: this.host.time,
        instrument,
        bids: levels(book.bids),
        asks: levels(book.asks),
        lastPrice: book.lastPrice === undefined ? undefined : price(book.lastPrice),
        totalVolume: book.totalVolume === undefined ? undefined : quantity(book.totalVolume),
      }),
    );
  }

  trade(trade: TradeInput): Promise<void> {
    const { instrument, price, quantity } = this.scalesOf(trade);
    const print = {
      price: price(trade.price),
      quantity: quantity(trade.quantity),
      side: trade.side && AGGRESSOR[trade.side],
    };
    return this.play(new TapeWriter().trade({ time: this.host.time, instrument, ...print }));
  }

  advance(bySeconds: number): Promise<void> {
    this.host.passTime(this.host.time + seconds(bySeconds));
    return this.host.flush();
  }

  submit(order: OrderInput): Promise<OrderReply> {
    return this.call('order.submit', { ...this.refOf(order), ...order });
  }

  pause(id: string, fields: object = {}): Promise<OrderReply> {
    return this.call('order.pause', { id, ...fields });
  }

  resume(id: string, fields: object = {}): Promise<OrderReply> {
    return this.call('order.resume', { id, ...fields });
  }

  terminate(id: string, fields: object = {}): Promise<OrderReply> {
    return this.call('order.terminate', { id, ...fields });
  }

  amend(id: string, fields: object): Promise<OrderReply> {
    return this.call('order.amend', { id, ...fields });
  }

  /** Any operation, by the name that follows `tranche.` in its subject, such as `risk.kill`. */
  call<Body extends object>(operation: OperationName, body: unknown = {}): Promise<Reply<Body>> {
    return this.host.call(operation, body);
  }

  /** Crashes the system, and recovers it from what it has stored. */
  restart(): Promise<void> {
    return this.host.restart();
  }

  /** Throws if there is no such order. */
  async order(id: string): Promise<OrderView> {
    return accepted(await this.call<{ order: OrderView }>('order.get', { id })).order;
  }

  async portfolio(portfolio = 'default'): Promise<PortfolioView> {
    return accepted(await this.call<{ portfolio: PortfolioView }>('risk.show', { portfolio })).portfolio;
  }

  /** In the order sent; of one parent, or of all. */
  children(parentId?: string): ChildView[] {
    const children = [...this.log.children.values()].map((event) => (publicEvent(event) as EventOf<'child'>).child);
    return children.filter((child) => child.parentId === (parentId ?? child.parentId));
  }

  fills(parentId?: string): EventOf<'fill'>[] {
    const fills = this.log.fills.filter((fill) => fill.parentId === (parentId ?? fill.parentId));
    return fills.map(publicEvent) as EventOf<'fill'>[];
  }

  private play(writer: TapeWriter): Promise<void> {
    this.host.feed(writer.take());
    return this.advance(0);
  }

  private refOf(given: Partial<InstrumentRef>): InstrumentRef {
    const first = this.setup.instruments[0]!;
    return { venue: given.venue ?? first.venue, symbol: given.symbol ?? first.symbol };
  }

  private scalesOf(
    given: Partial<InstrumentRef>,
  ): { instrument: number } & Record<'price' | 'quantity', (amount: Amount) => number> {
    const ref = this.refOf(given);
    const index = this.setup.instruments.findIndex(({ venue, symbol }) => venue === ref.venue && symbol === ref.symbol);
    const instrument: Instrument | undefined = this.setup.instruments[index];
    if (instrument === undefined) throw new InputError(`${instrumentName(ref)} is not among the desk's instruments`);
    const scaler = (decimals: number) => (amount: Amount) => {
      const scaled = scale(accepted(validate(decimalSchema, amount)).value, decimals);
      if (scaled === undefined) throw new InputError(`${amount} cannot be held exactly with ${decimals} decimals`);
      return scaled;
    };
    return {
      instrument: index,
      price: scaler(instrument.priceDecimals),
      quantity: scaler(instrument.quantityDecimals),
    };
  }
}
