import { tableOf } from '../page/table-of';
import { terminalReport } from '../terminal';
import type { BacktestSummary } from './summary';
import { costsTable, headline, ORDER_COLUMNS, outcomeTables } from './tables';

export function summaryText(summary: BacktestSummary): string {
  return terminalReport([
    [`Backtest of ${summary.scenario}`, headline(summary)],
    tableOf('Orders', summary.orders, ORDER_COLUMNS),
    costsTable(summary),
    ...outcomeTables(summary),
    summary.notes,
  ]);
}
