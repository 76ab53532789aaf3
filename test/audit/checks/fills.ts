import type { FillEvent } from '@tranche/contracts';
import { exact, isClose, sum, text, times } from '../exact';
import type { Check, Child, Ledger, Parent } from '../ledger';

const LEGS = ['open', 'close', 'hedge', 'unhedge'] as const;
const FIGURES = { quantity: 'filledQuantity', notional: 'filledNotional', fees: 'fees' } as const;

/** Each fill happens once at the venue, and counts once in its order. */
export function fillCheck(ledger: Ledger): Check {
  const versions = new Map<Child, number>();

  function checkTotals({ id, state, children }: Parent, account: 'heard' | 'venue'): void {
    for (const leg of LEGS) {
      const own = children.filter((child) => child.leg === leg);
      for (const figure of ['quantity', 'notional', 'fees'] as const) {
        const counted = state.context.filled[leg]?.[FIGURES[figure]] ?? '0';
        const due = sum(own, (child) => child[account][figure]);
        if (exact(counted) !== due)
          return ledger.find('fill count', `${id} counts ${counted} as its ${leg} ${figure}, and not ${text(due)}`);
      }
    }
  }

  function checkFill({ sent, listing, price, quantity, venue }: Child, fill: FillEvent): void {
    if (venue.quantity > quantity)
      ledger.find('executed twice', `${sent.id} filled ${text(venue.quantity)} of ${sent.quantity}`);
    if (sent.side === 'buy' ? exact(fill.price) > price : exact(fill.price) < price)
      ledger.find('price', `${sent.id} at ${sent.price} filled at ${fill.price}`);
    if (fill.time < sent.sentAt || fill.time >= (sent.expiresAt ?? Infinity) || !listing.isOpen(fill.time))
      ledger.find('bad moment', `${sent.id} filled at ${fill.time}, outside its life or its market's hours`);
    const { instrument } = listing;
    const name = `${fill.liquidity}FeeBps` as const;
    const tax = sent.side === 'sell' ? exact(instrument.sellTaxBps) : 0n;
    const bps = exact(instrument[name] ?? ledger.evidence.setup.simulator[name]) + tax;
    const fee = times(listing.value(exact(fill.quantity), exact(fill.price)), bps) / 10_000n;
    if (!isClose(fee, exact(fill.fee))) ledger.find('positions', `${sent.id} paid ${fill.fee}, and not ${text(fee)}`);
  }

  return {
    onStep({ parent, before, heard, fills, reports }) {
      for (const { child, fill } of fills) checkFill(child, fill);
      for (const { child, report } of reports) {
        if (report.version <= (versions.get(child) ?? 0))
          ledger.find('executed twice', `the venue took ${report.childId} a second time`);
        versions.set(child, report.version);
        if (exact(report.filledQuantity) !== child.venue.quantity)
          ledger.find(
            'fill count',
            `${report.childId} is reported as ${report.filledQuantity} filled, unlike its fills`,
          );
      }
      if (parent && (heard || JSON.stringify(parent.state.context.filled) !== JSON.stringify(before?.context.filled)))
        checkTotals(parent, 'heard');
    },
    atEnd() {
      for (const parent of ledger.parents.values()) checkTotals(parent, 'venue');
    },
  };
}
