import type { DecimalText } from '@tranche/contracts';
import type { OrderView } from '@tranche/orders';
import { groupBy } from '../group-by';

/** Shortfall prices what is unfilled at the mid, with no spread or fee, so doing nothing would often come first. */
export const ENOUGH_FILLED = 0.95;

export interface TrialResult {
  readonly start: number;
  readonly order: OrderView;
}

/** One order over all its start times. Figures are means unless named otherwise, and null where no run gave one. */
export interface Standing {
  /** Null for an arbitrage, which seeks profit, and for an order that never saw a price. */
  readonly rank: number | null;
  readonly id: string;
  readonly algo: string;
  readonly runs: number;
  readonly shortfallBps: DecimalText | null;
  /** The sample standard deviation. */
  readonly deviationBps: DecimalText | null;
  readonly bestBps: DecimalText | null;
  readonly worstBps: DecimalText | null;
  readonly arrivalSlippageBps: DecimalText | null;
  readonly vwapSlippageBps: DecimalText | null;
  readonly fillRate: DecimalText | null;
  readonly lowestFillRate: DecimalText | null;
  readonly netPnl: DecimalText | null;
}

const mean = (values: readonly number[]): number => values.reduce((sum, value) => sum + value, 0) / values.length;

function deviation(values: readonly number[]): number {
  const centre = mean(values);
  return Math.sqrt((mean(values.map((value) => (value - centre) ** 2)) * values.length) / (values.length - 1));
}

const text = (figure: number): DecimalText | null =>
  Number.isFinite(figure) ? String(Number(figure.toFixed(6))) : null;

export const isMostlyFilled = ({ fillRate }: Standing): boolean => Number(fillRate) >= ENOUGH_FILLED;

/** Cheapest first, with orders that left much unfilled after those that did not. */
export function rank(results: readonly TrialResult[]): Standing[] {
  const runs = groupBy(
    results.map(({ order }) => order),
    ({ id }) => id,
  );
  const standings = [...runs.values()].map(standingOf);
  const ranked = standings
    .filter(({ shortfallBps }) => shortfallBps !== null)
    .sort((a, b) => +isMostlyFilled(b) - +isMostlyFilled(a) || Number(a.shortfallBps) - Number(b.shortfallBps))
    .map((standing, place) => ({ ...standing, rank: place + 1 }));
  return [...ranked, ...standings.filter(({ shortfallBps }) => shortfallBps === null)];
}

function standingOf(orders: readonly OrderView[]): Standing {
  const figures = (of: (order: OrderView) => DecimalText | null | undefined): number[] =>
    orders.flatMap((order) => of(order) ?? []).map(Number);
  const shortfalls = figures(({ tca, netPnl }) => (netPnl === undefined ? tca.shortfallBps : null));
  const fillRates = figures(({ tca }) => tca.fillRate);
  return {
    rank: null,
    id: orders[0]!.id,
    algo: orders[0]!.algo.type,
    runs: orders.length,
    shortfallBps: text(mean(shortfalls)),
    deviationBps: text(deviation(shortfalls)),
    bestBps: text(Math.min(...shortfalls)),
    worstBps: text(Math.max(...shortfalls)),
    arrivalSlippageBps: text(mean(figures(({ tca }) => tca.arrivalSlippageBps))),
    vwapSlippageBps: text(mean(figures(({ tca }) => tca.vwapSlippageBps))),
    fillRate: text(mean(fillRates)),
    lowestFillRate: text(Math.min(...fillRates)),
    netPnl: text(mean(figures(({ netPnl }) => netPnl))),
  };
}

/** Student's t for 95%, two-sided, by degrees of freedom; the last serves for all that follow. */
const T_95 = [NaN, 12.71, 4.3, 3.18, 2.78, 2.57, 2.45, 2.36, 2.31, 2.26, 2.23];

/** A paired test: both orders meet the same drift at a start time, so only their differences count. */
export function leadsClearly(results: readonly TrialResult[], first: string, second: string): boolean {
  const differences = [...groupBy(results, ({ start }) => start).values()].flatMap((pair) => {
    const [cheaper, dearer] = [first, second].map(
      (id) => pair.find(({ order }) => order.id === id)?.order.tca.shortfallBps,
    );
    return cheaper && dearer ? Number(dearer) - Number(cheaper) : [];
  });
  const t = T_95[Math.min(differences.length, T_95.length) - 1] ?? NaN;
  return mean(differences) > (t * deviation(differences)) / Math.sqrt(differences.length);
}
