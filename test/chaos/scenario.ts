import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { fromIso, settingsSchema, toIso, type Micros, type Setup } from '@tranche/contracts';
import type { MarketEvent } from '../audit/evidence';
import type { Dice } from '../simulation/dice';
import { randomInstruments, randomMarket, STOCK } from '../simulation/random-market';

export const PORTFOLIOS = Array.from({ length: 8 }, (_, index) => `desk-${index + 1}`);
const START = fromIso('2026-03-02T01:30:00Z');
const LIQUIDITY = 20;
const LEVELS = [0, 1, 2];

export interface Scenario {
  readonly path: string;
  readonly setup: Setup;
  readonly market: readonly MarketEvent[];
}

/** Writes a scenario with synthetic data. Two portfolios have limits that bind; the others leave room for the load. */
export async function writeScenario(folder: string, dice: Dice, span: Micros, orders: number): Promise<Scenario> {
  const limitsFor = (share: number) => ({
    maxOrderNotional: '1900',
    maxOpenNotional: String(orders * 100 * share),
    maxPositionNotional: String(orders * 30 * share),
  });
  const settings = {
    instruments: randomInstruments(dice),
    simulator: { latencyMs: 20, takerFeeBps: '2.5' },
    risk: {
      priceBandPercent: 0.5,
      maxBookAgeSeconds: 2,
      limits: limitsFor(5),
      portfolios: Object.fromEntries(PORTFOLIOS.slice(0, 2).map((name) => [name, limitsFor(0.5)])),
    },
    positions: PORTFOLIOS.map((portfolio) => ({ ...STOCK, portfolio, quantity: '500', averagePrice: '99.5' })),
  };
  const market = randomMarket(dice, START, span, LIQUIDITY);
  const levelNames = LEVELS.flatMap((level) =>
    ['bidPrice', 'bidQty', 'askPrice', 'askQty'].map((it) => it + (level + 1)),
  );
  const tables = { book: [`time,venue,symbol,${levelNames}`], trade: ['time,venue,symbol,price,quantity,side'] };
  for (const event of market) {
    const { venue, symbol } = settings.instruments[event.instrument]!;
    const figures =
      event.kind === 'trade'
        ? [event.price, event.quantity, event.side]
        : LEVELS.flatMap((level) => [event.bids, event.asks].flatMap((side) => side[level] ?? ['', '']));
    tables[event.kind].push([toIso(event.time), venue, symbol, ...figures].join());
  }
  for (const [kind, rows] of Object.entries(tables)) await writeFile(join(folder, `${kind}s.csv`), rows.join('\n'));
  const path = join(folder, 'scenario.json');
  await writeFile(path, JSON.stringify({ ...settings, data: [{ path: 'books.csv' }, { path: 'trades.csv' }] }));
  return { path, market, setup: { ...settingsSchema.parse(settings), profiles: [] } };
}
