import { scale, SECOND, settingsSchema, type Instrument, type Tape } from '@tranche/contracts';
import { TapeWriter } from '@tranche/market';
import type { Level, MarketEvent } from '../audit/evidence';
import type { Plan } from './cluster';
import type { Dice } from './dice';
import { randomInstruments, randomMarket, START_TIMES, STOCK } from './random-market';

export const PORTFOLIOS = ['wide', 'tight'];
const MARKET_SPAN = 30 * SECOND;

const BOTH = ['orders', 'venue'] as const;
const LAYOUTS = [
  [BOTH, BOTH],
  [BOTH, BOTH, BOTH],
  [['orders'], ['orders'], ['venue']],
] as const;

export function randomPlan(dice: Dice, isLive: boolean): Plan & { readonly market: readonly MarketEvent[] } {
  const tight = {
    maxOrderNotional: '1800',
    maxPositionNotional: dice.pick(['1500', '2500']),
    maxOpenNotional: dice.pick(['2000', '4000']),
    maxDailyLoss: dice.maybe(0.3, '2'),
  };
  const settings = settingsSchema.parse({
    instruments: randomInstruments(dice),
    simulator: { latencyMs: dice.pick([0, 0, 30, 300]), bookRatio: dice.pick(['1', '0.5']), takerFeeBps: '2.5' },
    risk: {
      priceBandPercent: 0.5,
      maxBookAgeSeconds: dice.pick([0.5, 2]),
      maxChildrenPerSecond: dice.pick([3, 100]),
      portfolios: { tight },
    },
    positions: PORTFOLIOS.map((portfolio) => ({ ...STOCK, portfolio, quantity: '12', averagePrice: '99.5' })),
    seed: dice.int(0, 1_000),
  });
  const market = randomMarket(dice, dice.pick(START_TIMES), MARKET_SPAN);
  const dataEndsAt = settings.instruments.map((_, index) => market.findLast((it) => it.instrument === index)!.time);
  return {
    market,
    isLive,
    setup: JSON.parse(JSON.stringify({ ...settings, profiles: [], dataEndsAt })),
    tape: tapeOf(market, settings.instruments),
    data: { eventCount: market.length, firstTime: market[0]!.time, lastTime: market.at(-1)!.time },
    roles: dice.pick(LAYOUTS),
    shardCount: dice.pick([1, 2, 2]),
    checkpointSteps: dice.pick([5, 20, 100]),
  };
}

function tapeOf(market: readonly MarketEvent[], instruments: readonly Instrument[]): Tape {
  const writer = new TapeWriter();
  for (const event of market) {
    const { priceDecimals, quantityDecimals } = instruments[event.instrument]!;
    const scaled = ([price, size]: Level) => [scale(price, priceDecimals)!, scale(size, quantityDecimals)!] as const;
    if (event.kind === 'book') writer.book({ ...event, bids: event.bids.map(scaled), asks: event.asks.map(scaled) });
    else {
      const [price, quantity] = scaled([event.price, event.quantity]);
      writer.trade({ ...event, price, quantity, side: event.side === 'buy' ? 1 : -1 });
    }
  }
  return writer.take();
}
