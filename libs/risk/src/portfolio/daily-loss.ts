import { orderAddress, type DecimalText, type Hold, type Micros } from '@tranche/contracts';
import { calendarOf } from '@tranche/market';
import { isOpen } from './legs';
import { addsRisk, money, type Outlook } from './limit-checks';
import type { OrderRow, PortfolioState, PortfolioStep } from './stored';

type Breach = PortfolioState['breach'];

/** The breach as it now stands. It lasts until the day or the limit changes, so that a bounce does not lift it. */
export function reviewBreach(before: Breach, limit: DecimalText | undefined, outlook: Outlook, time: Micros): Breach {
  if (limit === undefined) return null;
  if (before?.limit === limit && !isNewDay(outlook, before.at, time)) return before;
  const loss = outlook.positions.dayProfit().negated();
  if (loss.lt(limit)) return null;
  return { at: time, limit, reason: `maxDailyLoss is ${limit}, and today's loss reached ${money(loss)}` };
}

export function isNewDay({ positions }: Outlook, since: Micros, time: Micros): boolean {
  return [...positions.calendars].map(calendarOf).some((it) => it.tradingDay(time) !== it.tradingDay(since));
}

/** A hold spares the orders that can only reduce a position; its end goes to all. */
export function sendHolds(hold: Hold, orders: Iterable<OrderRow>, outlook: Outlook, step: PortfolioStep): void {
  for (const { id, legs } of [...orders].sort((a, b) => (a.id < b.id ? -1 : 1))) {
    const applies = hold.reason === undefined || legs.some((leg) => isOpen(leg) && addsRisk(outlook, leg));
    if (applies) step.send(orderAddress(id), `hold ${id}`, hold);
  }
}
