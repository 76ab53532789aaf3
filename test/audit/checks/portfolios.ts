import type { PortfolioLimits, Side } from '@tranche/contracts';
import type { PositionView } from '@tranche/risk';
import { exact, isClose, most, ONE, over, sum, text, times } from '../exact';
import { hasEnded, openingChildren, type Check, type Ledger, type Parent } from '../ledger';
import type { Listing } from '../market-facts';

class Holding {
  quantity = 0n;
  /** Received less paid, before fees. */
  cash = 0n;
  fees = 0n;
  /** What may still be sold today, where buys settle tomorrow. */
  settled = 0n;

  constructor(readonly listing: Listing) {}

  trade(quantity: bigint, price: bigint): void {
    this.quantity += quantity;
    this.cash -= this.listing.value(quantity, price);
  }

  /** An inverse contract gains as its worth in the coin falls. */
  profitAt(price: bigint): bigint {
    return (this.cash + this.listing.value(this.quantity, price)) * (this.listing.instrument.inverse ? -1n : 1n);
  }
}

/** Positions and cash add up from the venue's fills, and no limit of a portfolio is passed. */
export class PortfolioCheck implements Check {
  private readonly holdings = new Map<string, Holding[]>();
  private readonly live = new Set<Parent>();

  constructor(private readonly ledger: Ledger) {
    for (const position of ledger.evidence.setup.positions) {
      const holding = this.holding(position.portfolio, ledger.listing(position));
      holding.trade(exact(position.quantity), exact(position.averagePrice!));
      holding.settled = holding.quantity;
    }
  }

  onStep: Check['onStep'] = ({ parent, before, fills }) => {
    for (const { child, fill } of fills) {
      const holding = this.holding(fill.portfolio, child.listing);
      const quantity = exact(fill.quantity);
      holding.trade(fill.side === 'buy' ? quantity : -quantity, exact(fill.price));
      holding.fees += exact(fill.fee);
      if (fill.side === 'sell') holding.settled -= quantity;
      const { shortable, settlementDays } = child.listing.instrument;
      if ((!shortable && holding.quantity < 0n) || (settlementDays === 1 && holding.settled < 0n))
        this.ledger.find('risk limit', `${fill.childId} sold what ${fill.portfolio} could not sell`);
      if (child.leg === 'open' || child.leg === 'hedge') this.checkPosition(fill.portfolio, holding, fill.side, 0n);
    }
    if (!parent || parent.state.context.admission) return;
    if (hasEnded(parent.state.value)) return void this.live.delete(parent);
    this.live.add(parent);
    if (before?.context.admission || exact(parent.state.context.terms.size) > exact(before!.context.terms.size))
      this.checkGrant(parent);
  };

  atEnd(): void {
    const shown = new Map(
      this.ledger.evidence.exchanges.map(({ answer }) => [answer?.portfolio?.name, answer?.portfolio]),
    );
    for (const [name, holdings] of this.holdings) {
      const view = shown.get(name);
      if (view && (view.exposure.liveOrders !== 0 || view.exposure.openNotional !== '0'))
        this.ledger.find('stuck', `${name} still counts live orders: ${JSON.stringify(view.exposure)}`);
      for (const holding of holdings) {
        const position = view?.positions.find((it) => this.ledger.listing(it) === holding.listing);
        if (!addsUp(holding, position)) {
          const own = `${text(holding.quantity)} for ${text(-holding.cash)} with fees of ${text(holding.fees)}`;
          this.ledger.find('positions', `${name} holds ${own}, and shows ${JSON.stringify(position)}`);
        }
      }
    }
  }

  private holding(portfolio: string, listing: Listing): Holding {
    const holdings = this.holdings.get(portfolio) ?? [];
    this.holdings.set(portfolio, holdings);
    return holdings.find((it) => it.listing === listing) ?? holdings[holdings.push(new Holding(listing)) - 1]!;
  }

  private checkGrant(parent: Parent): void {
    const { request, terms } = parent.state.context;
    const { portfolio, side } = request;
    const { listing } = parent;
    const size = request.notional ? exact(terms.size) : listing.notional(exact(terms.size), this.cheapest(listing));
    this.checkLimit(portfolio, 'maxOrderNotional', size);
    const others = [...this.live].filter(({ state }) => state.context.request.portfolio === portfolio);
    const alike = others.filter((it) => it.listing === listing && it.state.context.request.side === side);
    const holding = this.holding(portfolio, listing);
    this.checkPosition(
      portfolio,
      holding,
      side,
      sum(alike, (it) => this.mayStillFill(it)),
    );
    // An order that only reduces a position is let through, so the total is judged only after one that adds to it.
    if (this.mayStillFill(parent) + (side === 'buy' ? holding.quantity : -holding.quantity) <= 0n) return;
    const adding = others.filter(({ state, listing }) => this.isAlwaysRisky(state.context.request.side, listing));
    const open = sum(adding, (it) => it.listing.notional(this.mayStillFill(it), this.cheapest(it.listing)));
    this.checkLimit(portfolio, 'maxOpenNotional', open);
  }

  private isAlwaysRisky(side: Side, { instrument }: Listing): boolean {
    return side === 'buy' || instrument.shortable;
  }

  private checkPosition(portfolio: string, { listing, quantity }: Holding, side: Side, pending: bigint): void {
    const worst = pending + (side === 'buy' ? quantity : -quantity);
    this.checkLimit(portfolio, 'maxPositionNotional', listing.notional(worst, this.cheapest(listing)));
  }

  private checkLimit(portfolio: string, name: keyof PortfolioLimits, value: bigint): void {
    const { limits, portfolios } = this.ledger.evidence.setup.risk;
    const limit = portfolios[portfolio]?.[name] ?? limits[name];
    if (limit !== undefined && value > exact(limit))
      this.ledger.find('risk limit', `${name} of ${portfolio} is ${limit}, and it reached ${text(value)}`);
  }

  private mayStillFill(parent: Parent): bigint {
    const { request, terms } = parent.state.context;
    const filled = sum(openingChildren(parent), ({ venue }) => venue[request.notional ? 'notional' : 'quantity']);
    const left = most(0n, exact(terms.size) - filled);
    const quantity = request.notional ? over(left, parent.listing.notional(ONE, parent.listing.highest)) : left;
    return quantity - (quantity % exact(parent.listing.instrument.lotSize));
  }

  /** Limits are checked at the price of their moment, so only what passes one at any price of the run is a finding. */
  private cheapest({ lowest }: Listing): bigint {
    return lowest - times(lowest, exact(this.ledger.evidence.setup.risk.priceBandPercent)) / 100n;
  }
}

function addsUp(holding: Holding, position: PositionView | undefined): boolean {
  if (!position) return holding.quantity === 0n && holding.cash === 0n;
  const { quantity, fees, markPrice, netPnl } = position;
  if (exact(quantity) !== holding.quantity || exact(fees) !== holding.fees) return false;
  // An opening position that has never had a price shows its cost alone.
  if (markPrice === null) return holding.profitAt(exact(position.averagePrice ?? 0)) === 0n;
  return netPnl !== null && isClose(exact(netPnl), holding.profitAt(exact(markPrice)) - holding.fees);
}
