import { decimalOf, orderAddress, type DecimalText, type Hold, type Micros } from '@tranche/contracts';
import { isOpen } from './legs';
import { addsRisk, money, type Outlook } from './limit-checks';
import type { OrderRow, PortfolioState, PortfolioStep } from './stored';

type Breach = PortfolioState['breach'];

/** The breach as it now stands. It lasts until the day or the limit changes, so that a bounce does not lift it. */
export function reviewBreach(before: Breach, limit: DecimalText | undefined, outlook: Outlook, time: Micros): Breach {
  if (limit === undefined) return null;
  if (before?.limit === limit && !isNewDay(outlook, before.at, time)) return before;
  const profit = outlook.positions.dayProfit();
  if (!profit.isNegative()) return null;
  const loss = profit.negated();
  if (loss.lt(decimalOf(limit))) return null;
  return { at: time, limit, reason: `maxDailyLoss is ${limit}, and today's loss reached ${money(loss)}` };
}

export function isNewDay({ positions }: Outlook, since: Micros, time: Micros): boolean {
  for (const calendar of positions.calendars) if (calendar.tradingDay(time) !== calendar.tradingDay(since)) return true;
  return false;
}

/** A hold spares the orders that can only reduce a position; its end goes to all. */
export function sendHolds(hold: Hold, orders: Iterable<OrderRow>, outlook: Outlook, step: PortfolioStep): void {
  for (const { id, legs } of [...orders].sort((a, b) => (a.id < b.id ? -1 : 1))) {
    const applies = hold.reason === undefined || legs.some((leg) => isOpen(leg) && addsRisk(outlook, leg));
    if (applies) step.send(orderAddress(id), `hold ${id}`, hold);
  }
}
