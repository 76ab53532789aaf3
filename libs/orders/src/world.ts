import {
  textOf,
  type Decimal,
  type DecimalText,
  type InstrumentRef,
  type KillView,
  type MarketView,
  type Setup,
  type VolumeProfile,
} from '@tranche/contracts';
import type { Algorithm } from './algorithm';
import type { Algorithms } from './algorithms/registry';
import { isBook } from './pricing';

/** All that an order knows besides its own state. */
export interface OrderWorld {
  readonly setup: Setup;
  readonly market: MarketView;
  readonly kills: KillView;
  readonly algorithms: Algorithms;
}

export function algorithmIn({ algorithms }: OrderWorld, type: string): Algorithm {
  const algorithm = algorithms.get(type);
  if (!algorithm) throw new Error(`the algorithm "${type}" is not loaded`);
  return algorithm;
}

export function profileIn({ profiles }: Setup, { venue, symbol }: InstrumentRef): VolumeProfile | undefined {
  return profiles.find((profile) => profile.symbol === symbol && profile.venue === venue);
}

/** The mid of the latest book, however old. */
export function latestMid({ market }: OrderWorld, instrument: InstrumentRef): Decimal | undefined {
  const quote = market.quote(instrument);
  return isBook(quote) ? quote.mid : undefined;
}

export function midText(world: OrderWorld, instrument: InstrumentRef): DecimalText | undefined {
  const mid = latestMid(world, instrument);
  return mid && textOf(mid);
}
