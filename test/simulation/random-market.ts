import { fromIso, MILLISECOND, SECOND, type InstrumentInput, type Micros } from '@tranche/contracts';
import type { Level, MarketEvent } from '../audit/evidence';
import type { Dice } from './dice';

export const [SPOT, FUTURE, STOCK] = [
  { venue: 'sim', symbol: 'SPOT' },
  { venue: 'sim', symbol: 'PERP' },
  { venue: 'sse', symbol: 'STOCK' },
] as const;

/** Every price stays near this many cents. */
export const BASE_CENTS = 10_000;
const MAX_DRIFT_CENTS = 40;

/** The stock's market is open throughout, closes for lunch, or opens after it. */
export const START_TIMES = ['01:45:50', '03:29:50', '04:59:52'].map((time) => fromIso(`2026-03-02T${time}Z`));

export const price = (cents: number): string => String(cents / 100);

export function randomInstruments(dice: Dice): InstrumentInput[] {
  const contract = dice.pick([{ contractSize: '0.1' }, { contractSize: '10', inverse: true }]);
  return [
    { ...SPOT, tickSize: '0.01', lotSize: '0.1', minQuantity: '0.3', minNotional: dice.pick(['0', '40']) },
    { ...FUTURE, tickSize: '0.02', lotSize: '1', ...contract, makerFeeBps: '-0.5', takerFeeBps: '4' },
    { ...STOCK, tickSize: '0.01', lotSize: '1', sellTaxBps: '5', calendar: 'cn-a-share' },
  ];
}

/** Books and trades for the three instruments, with gaps and with crossed and one-sided books. */
export function randomMarket(dice: Dice, start: Micros, duration: Micros, liquidity = 1): MarketEvent[] {
  const events: MarketEvent[] = [];
  for (const instrument of [0, 1, 2]) {
    const size = (): string =>
      String((dice.int(1, instrument === 2 ? 8 : 80) * liquidity) / (instrument === 0 ? 10 : 1));
    const tick = instrument === 1 ? 2 : 1;
    const side = (best: number, step: number): Level[] =>
      [0, 1, 2].map((depth) => [price(best + depth * step), size()]);
    let drift = 0;
    for (let time = start + dice.int(0, 300) * MILLISECOND; time < start + duration;) {
      drift = Math.max(-MAX_DRIFT_CENTS, Math.min(MAX_DRIFT_CENTS, drift + tick * dice.int(-3, 3)));
      const bid = BASE_CENTS + drift;
      const ask = bid + tick * (dice.chance(0.04) ? -1 : dice.int(1, 4));
      const asks = dice.chance(0.03) ? [] : side(ask, tick);
      events.push({ kind: 'book', time, instrument, bids: side(bid, -tick), asks });
      if (dice.chance(0.7)) {
        const trade = dice.pick([
          { side: 'buy', price: price(ask) } as const,
          { side: 'sell', price: price(bid) } as const,
        ]);
        events.push({ kind: 'trade', time: time + 50 * MILLISECOND, instrument, ...trade, quantity: size() });
      }
      time += dice.chance(0.02) ? 3 * SECOND : dice.int(1, 8) * 100 * MILLISECOND;
    }
  }
  return events.sort((a, b) => a.time - b.time);
}
