import {
  instrumentName,
  type Decimal,
  type Instrument,
  type InstrumentRef,
  type KillView,
  type MarketView,
  type Setup,
  type VolumeProfile,
} from '@tranche/contracts';
import type { Algorithm } from './algorithm';
import type { Algorithms } from './algorithms/registry';
import { isBook, midOf } from './pricing';

/** All that an order knows besides its own state. */
export interface OrderWorld {
  readonly setup: Setup;
  readonly market: MarketView;
  readonly kills: KillView;
  readonly algorithms: Algorithms;
}

const indexes = new WeakMap<readonly Instrument[], Map<string, Instrument[]>>();

export function findInstrument({ instruments }: Setup, { venue, symbol }: InstrumentRef): Instrument | undefined {
  let bySymbol = indexes.get(instruments);
  if (!bySymbol) {
    indexes.set(instruments, (bySymbol = new Map<string, Instrument[]>()));
    for (const listed of instruments) bySymbol.set(listed.symbol, [...(bySymbol.get(listed.symbol) ?? []), listed]);
  }
  return bySymbol.get(symbol)?.find((listed) => listed.venue === venue);
}

export function instrumentIn(setup: Setup, reference: InstrumentRef): Instrument {
  const instrument = findInstrument(setup, reference);
  if (!instrument) throw new Error(`${instrumentName(reference)} is no longer among the instruments`);
  return instrument;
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
  return isBook(quote) ? midOf(quote) : undefined;
}
