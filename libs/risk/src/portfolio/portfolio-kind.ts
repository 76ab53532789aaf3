import { PORTFOLIO_KIND, type AlertEvent, type KillView, type MarketView, type Setup } from '@tranche/contracts';
import type { ActorKind } from '@tranche/runtime';
import { Portfolio, type PortfolioMessage } from './portfolio';
import { Prices } from './prices';
import type { PortfolioRow, PortfolioState } from './stored';

export interface PortfolioContext {
  readonly setup: Pick<Setup, 'instruments' | 'risk' | 'positions' | 'venues'>;
  readonly market: MarketView;
  readonly kills: KillView;
}

/**
 * One actor for each portfolio: its limits, what its live orders may still fill, and its positions. Bring one that has
 * opening positions into memory when its shard starts, with `{ type: 'market' }`, so that it sees their first mid.
 */
export function createPortfolioKind({
  setup,
  market,
  kills,
}: PortfolioContext): ActorKind<PortfolioState, PortfolioRow, PortfolioMessage, AlertEvent> {
  const prices = new Prices(setup, market);
  const needsOrderLimit = setup.venues !== undefined;
  const ownLimits = new Map(Object.entries(setup.risk.portfolios));
  return {
    name: PORTFOLIO_KIND,
    storage: 'checkpoint',
    restore(name, state, rows) {
      const limits = { ...setup.risk.limits, ...ownLimits.get(name) };
      const opening = setup.positions.filter(({ portfolio }) => portfolio === name);
      return new Portfolio({ name, limits, needsOrderLimit, opening, prices, market, kills }, state, [
        ...rows.values(),
      ]);
    },
  };
}
