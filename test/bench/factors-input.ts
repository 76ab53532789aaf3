import { factorSettingsSchema, SECOND } from '@tranche/contracts';
import { syntheticMarket, type SyntheticMarket } from '@tranche/datafiles';

export const BIG_TRADE_QUANTITY = 100;
export const SNAPSHOTS_A_MINUTE = 20;
export const settings = factorSettingsSchema.parse({ bigTradeQuantity: BIG_TRADE_QUANTITY });

export function marketOf(seed: number, symbolCount: number, minutes: number): SyntheticMarket {
  const symbols = Array.from({ length: symbolCount }, (_, index) => `S${index}`);
  return syntheticMarket({
    seed,
    symbols,
    snapshots: minutes * SNAPSHOTS_A_MINUTE,
    interval: 3 * SECOND,
    tradeChance: 1,
  });
}
