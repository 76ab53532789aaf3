import { instrumentName, type Instrument, type InstrumentRef, type Setup } from '@tranche/contracts';

type Listing = Pick<Setup, 'instruments'>;

/** By venue, then by symbol: a key made of both would have to be built and hashed for each look-up. */
type Indexes = Map<string, Map<string, number>>;

const indexesByListing = new WeakMap<readonly Instrument[], Indexes>();

/** Its place among the setup's instruments. */
export function indexOfInstrument(setup: Listing, reference: InstrumentRef): number {
  const index = indexesIn(setup).get(reference.venue)?.get(reference.symbol);
  if (index === undefined) throw new Error(`${instrumentName(reference)} is not a known instrument`);
  return index;
}

export function instrumentIn(setup: Listing, reference: InstrumentRef): Instrument {
  return setup.instruments[indexOfInstrument(setup, reference)]!;
}

export function findInstrument(setup: Listing, reference: InstrumentRef): Instrument | undefined {
  return indexesIn(setup).get(reference.venue)?.has(reference.symbol) ? instrumentIn(setup, reference) : undefined;
}

function indexesIn({ instruments }: Listing): Indexes {
  const known = indexesByListing.get(instruments);
  if (known) return known;
  const indexes: Indexes = new Map();
  instruments.forEach(({ venue, symbol }, index) =>
    indexes.set(venue, (indexes.get(venue) ?? new Map<string, number>()).set(symbol, index)),
  );
  indexesByListing.set(instruments, indexes);
  return indexes;
}
