import {
  NO_FILLS,
  type ChildOrder,
  type Execution,
  type ExecutionReport,
  type FillEvent,
  type Micros,
} from '@tranche/contracts';

// What every venue says in the same way, simulated or not.

export function fillEventOf(child: ChildOrder, { time, price, quantity, fee, liquidity }: Execution): FillEvent {
  const { id: childId, parentId, venue, symbol, side, portfolio, operator, batchId } = child;
  return {
    type: 'fill',
    childId,
    parentId,
    venue,
    symbol,
    side,
    portfolio,
    time,
    price,
    quantity,
    fee,
    liquidity,
    operator,
    batchId,
  };
}

export function cancelledUnseen(childId: string, time: Micros): ExecutionReport {
  const reason = 'cancelled before it reached the venue';
  return { type: 'report', childId, version: 1, time, status: 'cancelled', reason, ...NO_FILLS, fills: [] };
}

export const selfTradeReason = (childId: string): string =>
  `it would have traded with our own resting child ${childId}`;
