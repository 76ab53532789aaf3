import {
  fromIso,
  instrumentKey,
  scale,
  SECOND,
  settingsSchema,
  type ChildOrder,
  type ExecutionReport,
  type InstrumentInput,
  type SettingsInput,
  type Side,
  type TradingEvent,
} from '@tranche/contracts';
import { Market, TapeWriter, type Level } from '@tranche/market';
import { createSimulatorKind } from '@tranche/matching';
import { ActorRig } from './actor-rig';

/** A Monday, 09:30 in Shanghai. */
export const START = fromIso('2026-03-02T01:30:00Z');
const ABC = { venue: 'sim', symbol: 'ABC' };

export interface RigOptions extends Pick<SettingsInput, 'simulator' | 'risk'> {
  instrument?: Partial<InstrumentInput>;
  dataEndsAt?: number;
}

export function childOf(
  { id, side, quantity, at }: { id: string; side: Side; quantity: number; at: number },
  time: number,
  rest: Partial<ChildOrder> = {},
): ChildOrder {
  const terms = { side, quantity: String(quantity), price: String(at), type: 'limit', timeInForce: 'gtc' } as const;
  const times = { sentAt: time, sendBy: time + 30 * SECOND, generation: 0 };
  return { ...ABC, id, parentId: 'P', portfolio: 'default', ...terms, ...times, ...rest };
}

export const fillsIn = (events: readonly TradingEvent[]) =>
  events.flatMap((it) => (it.type === 'fill' ? `${it.childId} ${it.quantity}@${it.price} ${it.liquidity}` : []));

/** One instrument's simulator and market. Prices and sizes are plain numbers. */
export function simulatorRig({ instrument: given, dataEndsAt, ...settings }: RigOptions = {}) {
  const instruments = [{ ...ABC, tickSize: '0.01', lotSize: '1', ...given }];
  const setup = { ...settingsSchema.parse({ ...settings, instruments }), dataEndsAt: [dataEndsAt ?? null] };
  const instrument = setup.instruments[0]!;
  const killed = new Set<string>();
  const kills = {
    generation: 0,
    isEngaged: () => false,
    isKilled: (portfolio: string, generation: number) => killed.has(portfolio) && generation === 0,
  };
  const market = new Market(setup, (_address, message) => venue.receive(message));
  const kind = createSimulatorKind({ setup, market, kills });
  const venue: ActorRig<ExecutionReport, TradingEvent> = new ActorRig(kind, instrumentKey(ABC), START);
  const writer = new TapeWriter();
  const price = (value: number) => scale(String(value), instrument.priceDecimals) ?? NaN;
  const size = (value: number) => scale(String(value), instrument.quantityDecimals) ?? NaN;
  const levels = (side: readonly Level[]) => side.map(([at, shown]): Level => [price(at), size(shown)]);
  const head = () => ({ time: venue.time, instrument: 0 });
  const feed = () => {
    market.apply(writer.take(), 0);
    market.release();
  };

  return {
    venue,
    killed,
    isFollowing: () => market.ticks(ABC).follower !== undefined,
    wait: (seconds: number) => venue.runThrough(venue.time + seconds * SECOND),
    book(bids: readonly Level[], asks: readonly Level[], last = NaN, total = NaN) {
      writer.book({
        ...head(),
        bids: levels(bids),
        asks: levels(asks),
        lastPrice: price(last),
        totalVolume: size(total),
      });
      feed();
    },
    trade(at: number, quantity: number, side = 0) {
      writer.trade({ ...head(), price: price(at), quantity: size(quantity), side });
      feed();
    },
    send(id: string, side: Side, quantity: number, at: number, rest: Partial<ChildOrder> = {}) {
      const child = childOf({ id, side, quantity, at }, venue.time, rest);
      venue.receive({ type: 'child', child });
      return child;
    },
    cancel: (childId: string) => venue.receive({ type: 'cancel', childId, parentId: 'P', sendBy: START + 30 * SECOND }),
    report: (id: string) => venue.sent.findLast(({ slot }) => slot === id)?.message,
    fills: () => fillsIn(venue.events),
  };
}
