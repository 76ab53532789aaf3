import {
  fromIso,
  scale,
  SECOND,
  settingsSchema,
  type AlertEvent,
  type Exposure,
  type ExposureLeg,
  type Grant,
  type Hold,
  type InstrumentInput,
  type Side,
} from '@tranche/contracts';
import { Market, TapeWriter } from '@tranche/market';
import { createGuard, createPortfolioKind, type PortfolioView } from '@tranche/risk';
import { ActorRig } from './actor-rig';

const ABC = { venue: 'sim', symbol: 'ABC' };

interface RigOptions {
  instrument?: Partial<InstrumentInput>;
  limits?: Record<string, number>;
  opening?: { quantity: number; averagePrice?: number }[];
}

type Figures = Partial<Record<'open' | 'notional' | 'price' | 'filled' | 'value' | 'fees', number>>;

export function leg(side: Side, { open = 0, notional, price, filled = 0, value = 0, fees = 0 }: Figures): ExposureLeg {
  const totals = { filledQuantity: String(filled), filledValue: String(value), fees: String(fees) };
  return {
    ...ABC,
    side,
    openQuantity: String(open),
    openNotional: notional?.toString(),
    price: price?.toString(),
    ...totals,
  };
}

/** One portfolio with one instrument. It is restored from its rows before every message. */
export function portfolioRig({ instrument, limits, opening = [] }: RigOptions = {}) {
  const setup = settingsSchema.parse({
    instruments: [{ ...ABC, tickSize: '0.01', lotSize: '1', ...instrument }],
    risk: { limits },
    positions: opening.map((lot) => ({ ...ABC, ...lot })),
  });
  const market = new Market(setup, (_address, message) => portfolio.receive(message));
  const kind = createPortfolioKind({ setup, market, kills: createGuard().kills });
  const portfolio: ActorRig<Grant | Hold, AlertEvent> = new ActorRig(kind, 'default', fromIso('2026-03-02T02:00:00Z'));
  const last = (slot: string) => portfolio.sent.findLast((it) => it.slot === slot)?.message;
  let version = 0;

  function request(message: object) {
    portfolio.restart();
    return (portfolio.receive(message) as { portfolio: PortfolioView } | undefined)?.portfolio;
  }

  function tell(orderId: string, legs: ExposureLeg[], rest: Partial<Exposure> = {}) {
    const exposure: Exposure = { type: 'exposure', orderId, version: ++version, legs, finished: false, ...rest };
    request(exposure);
    return exposure;
  }

  return {
    portfolio,
    request,
    tell,
    show: () => request({ type: 'show' })!,
    position: () => request({ type: 'show' })!.positions[0],
    holdOf: (id: string) => last(`hold ${id}`),
    wait: (seconds: number) => portfolio.runThrough(portfolio.time + seconds * SECOND),
    /** Gives 'granted', or the refusal's message. */
    ask(id: string, ...legs: ExposureLeg[]) {
      tell(id, legs, { ask: version + 1 });
      return (last(`grant ${id}`) as Grant).refused?.message.replace('portfolio default: ', '') ?? 'granted';
    },
    fill: (id: string, side: Side, filled: number, value: number, fees = 0) =>
      tell(id, [leg(side, { filled, value, fees })], { finished: true }),
    mid(price: number) {
      const level = [scale(String(price), setup.instruments[0]!.priceDecimals)!, 1] as const;
      market.apply(
        new TapeWriter().book({ time: portfolio.time, instrument: 0, bids: [level], asks: [level] }).take(),
        0,
      );
    },
  };
}
