import {
  Decimal,
  decimalOf,
  instrumentName,
  refusal,
  seconds,
  toIso,
  type Instrument,
  type InstrumentRef,
  type Micros,
  type Refusal,
  type Reply,
} from '@tranche/contracts';
import { calendarOf, findInstrument } from '@tranche/market';
import type { Proposal } from './algorithm';
import { noteOf } from './desk-input';
import { MAX_WINDOW, MAX_WINDOW_DAYS } from './limits';
import type { Terms } from './order';
import { isBook, priceChild } from './pricing';
import type { OrderRequest } from './request';
import { gridOf, minimumAmount } from './sizing';
import { algorithmIn, latestMid, profileIn, type OrderWorld } from './world';

export function invalid(field: string, cause: string): Refusal {
  return refusal('invalid_request', `${field}: ${cause}`, field);
}

const SUGGESTIONS = 3;

/** Names the listed instruments of that symbol, in any letter case and on any venue. */
export function unknownInstrument(listed: readonly Instrument[], asked: InstrumentRef, field: string): Refusal {
  const wanted = asked.symbol.toLowerCase();
  const near = listed.filter(({ symbol }) => symbol.toLowerCase() === wanted).slice(0, SUGGESTIONS);
  const hint = near.length > 0 ? `; did you mean ${near.map(instrumentName).join(' or ')}?` : '';
  return refusal('unknown_instrument', `${instrumentName(asked)} is not a known instrument${hint}`, field);
}

/** Checks the terms of a new or amended order against its instrument, the market and its algorithm. */
export function checkTerms(
  world: OrderWorld,
  request: OrderRequest,
  terms: Terms,
  time: Micros,
): Reply<{ terms: Terms; warnings: string[] }> {
  const instrument = findInstrument(world.setup, request);
  if (!instrument) return unknownInstrument(world.setup.instruments, request, 'symbol');
  const warnings: string[] = [];
  const proposal = proposalOf(world, request, instrument, terms, warnings);
  const refused =
    checkWindow(proposal, time) ??
    checkSize(proposal, terms) ??
    algorithmIn(world, request.algo.type).check?.(proposal, request.algo);
  if (refused) return refused;

  const calendar = calendarOf(instrument.calendar);
  const tradingTime = calendar.tradingTimeBetween(terms.startAt, terms.endAt);
  if (tradingTime === 0) warnings.push(`the market (${instrument.calendar}) is closed throughout the order's window`);
  if (isSpreadBeyondBand(world, instrument, request)) {
    const { priceBandPercent } = world.setup.risk;
    warnings.push(
      `the far touch is over ${priceBandPercent}% (priceBandPercent) from the mid, so no child can reach it`,
    );
  }
  const finishAt =
    request.finishSeconds &&
    calendar.addTradingTime(terms.startAt, Math.max(0, tradingTime - seconds(request.finishSeconds)));
  const { size, limitPrice, startAt, endAt } = terms;
  return { ok: true, terms: { size, limitPrice, startAt, endAt, finishAt }, warnings };
}

function isSpreadBeyondBand({ market, setup }: OrderWorld, instrument: Instrument, { side }: OrderRequest): boolean {
  const book = market.quote(instrument);
  if (!isBook(book)) return false;
  const price = priceChild(instrument, book, side, setup.risk.priceBandPercent, {});
  return price !== undefined && (side === 'buy' ? price.lt(book.ask) : price.gt(book.bid));
}

function checkWindow({ request, startAt, endAt }: Proposal, time: Micros): Refusal | undefined {
  if (endAt <= time)
    return invalid(request.endTime ? 'endTime' : 'startTime', `the window has already ended at ${toIso(time)}`);
  if (endAt <= startAt) return invalid('endTime', 'must be after the start');
  if (endAt - startAt > MAX_WINDOW) return invalid('endTime', `must be within ${MAX_WINDOW_DAYS} days of the start`);
  return undefined;
}

function checkSize({ request, instrument, size, minimum, warn }: Proposal, { limitPrice }: Terms): Refusal | undefined {
  const { tick, lot } = gridOf(instrument);
  if (limitPrice && tick.gt(limitPrice)) return invalid('limitPrice', `is under one tick of ${instrument.tickSize}`);
  if (size.lt(minimum)) {
    const cause = `${size.toFixed()} is under the minimum of ${minimum.toFixed()} for ${instrumentName(instrument)}`;
    return invalid(request.notional ? 'notional' : 'quantity', cause);
  }
  const oddLot = request.quantity && size.mod(lot);
  if (oddLot && !oddLot.isZero()) warn(`${oddLot.toFixed()} of the quantity is less than a lot and will not be traded`);
  return undefined;
}

function proposalOf(
  world: OrderWorld,
  request: OrderRequest,
  instrument: Instrument,
  { size, limitPrice, startAt, endAt }: Terms,
  warnings: string[],
): Proposal {
  const mid = latestMid(world, instrument);
  const limitBinds = limitPrice && (!mid || mid.gt(limitPrice) === (request.side === 'buy'));
  return {
    request,
    instrument,
    size: decimalOf(size),
    startAt,
    endAt,
    minimum: minimumAmount({ request }, instrument, limitBinds ? limitPrice : mid),
    profile: profileIn(world.setup, instrument),
    instruments: world.setup.instruments,
    instrumentOf: (reference) => findInstrument(world.setup, reference),
    midOf: (other) => latestMid(world, other),
    takerFeeBps: (other) => new Decimal(other.takerFeeBps ?? world.setup.simulator.takerFeeBps),
    warn: (message) => void warnings.push(noteOf(message)),
  };
}
