import { terminalReport } from '../terminal';
import type { BacktestSummary } from './summary';
import { costsTable, headline, ordersTable, outcomeTables } from './tables';

export function summaryText(summary: BacktestSummary): string {
  return terminalReport([
    [`Backtest of ${summary.scenario}`, headline(summary)],
    ordersTable(summary),
    costsTable(summary),
    ...outcomeTables(summary),
    summary.notes,
  ]);
}
