import { exact, sum, text, times } from '../exact';
import { openingChildren, type Check, type Child, type Ledger, type Moment, type Parent } from '../ledger';
import { committed } from './size';

const SECOND = 1e6;

/** Each child is on the grid, within its prices and its pace, and sent only when one may be. */
export function childCheck(ledger: Ledger): Check {
  return {
    onStep(moment) {
      for (const child of moment.sent) {
        checkGrid(ledger, child);
        checkBook(ledger, child);
        checkPace(ledger, moment.parent!, child);
        if (child.leg === 'open') checkTerms(ledger, moment, child);
      }
      if (moment.sent.some(({ leg }) => leg === 'open')) checkRoom(ledger, moment.parent!, moment.step.time);
    },
  };
}

function checkGrid(ledger: Ledger, { sent, listing, price, quantity }: Child): void {
  const { tickSize, lotSize, minQuantity, minNotional } = listing.instrument;
  const isOnGrid = price > 0n && quantity > 0n && price % exact(tickSize) === 0n && quantity % exact(lotSize) === 0n;
  if (!isOnGrid || quantity < exact(minQuantity) || listing.notional(quantity, price) < exact(minNotional))
    ledger.find('grid', `${sent.id}, ${sent.quantity} at ${sent.price}, is off the grid or under the minimum`);
}

function checkBook(ledger: Ledger, { sent, listing, price }: Child): void {
  const { setup, feedLag } = ledger.evidence;
  if (!listing.isOpen(sent.sentAt)) ledger.find('bad moment', `${sent.id} was sent while its market was closed`);
  const mids = listing.booksDuring(sent.sentAt - feedLag, sent.sentAt + feedLag).flatMap(({ time, bid, ask }) => {
    const isFresh = sent.sentAt - time <= setup.risk.maxBookAgeSeconds * SECOND;
    return isFresh && bid && ask && bid <= ask ? (bid + ask) / 2n : [];
  });
  const isInBand = (mid: bigint) =>
    (sent.side === 'buy' ? price - mid : mid - price) <= times(mid, exact(setup.risk.priceBandPercent)) / 100n;
  if (mids.length === 0) ledger.find('bad moment', `${sent.id} was sent from a missing, crossed or stale book`);
  else if (!mids.some(isInBand)) ledger.find('price', `${sent.id} at ${sent.price} is beyond the price band`);
}

function checkPace(ledger: Ledger, { children }: Parent, child: Child): void {
  const cap = ledger.evidence.setup.risk.maxChildrenPerSecond;
  const earlier = children[children.lastIndexOf(child) - cap];
  if (earlier && child.sent.sentAt - earlier.sent.sentAt < SECOND)
    ledger.find('pace', `${child.sent.id} passes the cap of ${cap} children a second`);
}

function checkTerms(ledger: Ledger, { parent, before, input, step }: Moment, { sent, price }: Child): void {
  const { value, context } = parent!.state;
  const { startAt, endAt, limitPrice } = context.terms;
  const wasStopped = input.type === 'pause' || input.type === 'terminate' || before?.value !== 'Placing';
  if (context.admission || (value !== 'Placing' && wasStopped))
    ledger.find('bad moment', `${sent.id} was sent while its order was ${context.admission ?? value}`);
  if (step.time < startAt || step.time >= endAt) ledger.find('bad moment', `${sent.id} was sent outside its window`);
  if (context.hold?.reason) ledger.find('risk limit', `${sent.id} was sent although ${context.hold.reason}`);
  if (limitPrice && (sent.side === 'buy' ? price > exact(limitPrice) : price < exact(limitPrice)))
    ledger.find('price', `${sent.id} at ${sent.price} is beyond the limit price, ${limitPrice}`);
}

function checkRoom(ledger: Ledger, parent: Parent, time: number): void {
  const { request, terms } = parent.state.context;
  const { instrument } = parent.listing;
  const tail = exact(terms.size) - committed(parent, 'heard');
  if (!request.notional && tail >= exact(instrument.lotSize) && tail < exact(instrument.minQuantity))
    ledger.find('grid', `${parent.id} left a tail of ${text(tail)}, which is under the minimum`);

  const rate = request.algo[request.algo.type === 'pov' ? 'rate' : 'maxParticipation'] as string | undefined;
  if (rate === undefined) return;
  const taken = sum(openingChildren(parent), ({ venue, quantity }) => (venue.isClosed ? venue.quantity : quantity));
  const { feedLag } = ledger.evidence;
  const volume = parent.listing.volumeDuring(terms.startAt - feedLag, time + feedLag);
  if (taken > times(volume, exact(rate)))
    ledger.find('pace', `${parent.id} has ${text(taken)} filled or working, above ${rate} of ${text(volume)}`);
}
