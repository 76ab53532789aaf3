import type { Session } from '@tranche/node/console-protocol';
import type { ReactNode } from 'react';
import { Blotter } from '../blotter/blotter';
import { AlertsPage, OpenAlerts } from '../pages/alerts';
import { ClusterPage } from '../pages/cluster';
import { FactorsPage } from '../pages/factors';
import { MarketsPage } from '../pages/markets';
import { RiskPage } from '../pages/risk';

export interface Page {
  readonly name: string;
  readonly title: string;
  readonly Content: () => ReactNode;
  readonly Badge?: () => ReactNode;
}

const PAGES: readonly Page[] = [
  { name: 'orders', title: 'Orders', Content: Blotter },
  { name: 'markets', title: 'Markets', Content: MarketsPage },
  { name: 'factors', title: 'Factors', Content: FactorsPage },
  { name: 'alerts', title: 'Alerts', Content: AlertsPage, Badge: OpenAlerts },
  { name: 'risk', title: 'Risk', Content: RiskPage },
  { name: 'cluster', title: 'Cluster', Content: ClusterPage },
];

export const pagesOf = ({ isBacktest }: Session): readonly Page[] => (isBacktest ? PAGES.slice(0, 1) : PAGES);
