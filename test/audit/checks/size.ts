import type { ChildEvent } from '@tranche/contracts';
import { exact, most, sum, text } from '../exact';
import { openingChildren, type Check, type Child, type Ledger, type Parent } from '../ledger';

const ONE_AT_A_TIME = new Set(['iceberg', 'arbitrage', 'direct']);

/** Filled plus working in the order's unit, by the venue's account or by what the order has heard. */
export function committed(parent: Parent, account: 'venue' | 'heard'): bigint {
  const { notional, side } = parent.state.context.request;
  return sum(openingChildren(parent), (child) => {
    const progress = child[account];
    const working = progress.isClosed ? 0n : child.quantity - progress.quantity;
    if (!notional) return progress.quantity + working;
    // A sell may pass a notional by price improvement alone, so its fills count at its own price.
    const filled = side === 'buy' ? progress.notional : child.listing.notional(progress.quantity, child.price);
    return filled + child.listing.notional(working, child.price);
  });
}

/** Filled plus working stays within the size, and only a confirmed close frees a child's remainder. */
export function sizeCheck(ledger: Ledger): Check {
  function checkReplacement(parent: Parent, child: Child): void {
    const { request, terms } = parent.state.context;
    const unconfirmed = openingChildren(parent).find((other) => other !== child && !other.heard.isClosed);
    if (!unconfirmed) return;
    if (ONE_AT_A_TIME.has(request.algo.type) || committed(parent, 'heard') > exact(terms.size))
      ledger.find(
        'early replacement',
        `${child.sent.id} went out before the close of ${unconfirmed.sent.id} was confirmed`,
      );
  }

  function checkClosing(parent: Parent, child: Child): void {
    const of = (leg: string) => parent.children.filter((other) => other.leg === leg);
    const opened = sum(of(child.leg === 'close' ? 'open' : 'hedge'), ({ venue }) => venue.quantity);
    const closing = sum(of(child.leg), ({ venue, quantity }) => (venue.isClosed ? venue.quantity : quantity));
    if (closing > opened) ledger.find('overfill', `${child.sent.id} closes ${text(closing)} of ${text(opened)}`);
  }

  /** Prices move, so the minimum is taken where it is largest. */
  function checkDone({ id, listing, state, children }: Parent): void {
    const { request, terms, offsets } = state.context;
    const { lotSize, minQuantity, minNotional } = listing.instrument;
    // A direct order has one child, so what that child saves by filling below its price stays unspent.
    const spent = (child: Child) =>
      request.algo.type === 'direct' && child === children.at(-1)
        ? most(child.venue.notional, listing.notional(child.venue.quantity, exact(child.sent.price)))
        : child.venue.notional;
    const left = exact(terms.size) - sum(children, request.notional ? spent : ({ venue }) => venue.quantity);
    const [cheap, dear] = [(listing.lowest * 9n) / 10n, (listing.highest * 11n) / 10n];
    const lot = listing.notional(exact(lotSize), dear);
    const minimum = most(listing.notional(exact(minQuantity), dear), exact(minNotional)) + lot;
    if (!offsets && (request.notional ? left : listing.notional(left, cheap)) >= minimum)
      ledger.find('fill count', `${id} is Placed with ${text(left)} unfilled`);
  }

  return {
    onStep({ parent, before, sent, step }) {
      if (!parent) return;
      const { size } = parent.state.context.terms;
      for (const child of sent) {
        if (child.leg === 'open') checkReplacement(parent, child);
        else if (child.leg !== 'hedge') checkClosing(parent, child);
      }
      for (const event of (step.events ?? []) as ChildEvent[]) {
        if (
          event.type === 'child' &&
          event.status !== 'working' &&
          !ledger.children.get(event.child.id)?.heard.isClosed
        )
          ledger.find('early replacement', `${event.child.id} was written off without word from the venue`);
      }
      if (parent.state.value === 'Placed' && before?.value !== 'Placed') checkDone(parent);
      if (sent.length === 0 && size === before?.context.terms.size) return;
      const taken = committed(parent, 'venue');
      if (taken > exact(size)) ledger.find('overfill', `${parent.id} has ${text(taken)} filled or working, of ${size}`);
    },
  };
}
