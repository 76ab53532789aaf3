import type { DecimalText, Micros } from '@tranche/contracts';

/** What surveillance needs of a new order, from a FIX message or one of our own children. */
export interface FlowOrder {
  /** Any time within its minute. */
  readonly time: Micros;
  readonly symbol: string;
  readonly quantity: DecimalText;
  /** A hash of its sender, day and id; 0 where it has no id. */
  readonly id: number;
  readonly isResend: boolean;
}

/** Every reason not to count a message, in words that follow a number. */
export const LEFT_OUT = {
  truncated: 'truncated messages',
  badChecksum: 'messages with a wrong checksum',
  noTime: 'orders without TransactTime (tag 60)',
  badTime: 'orders whose TransactTime is not a UTC time',
  future: 'orders timed in the future',
  badQuantity: 'orders whose quantity is not a number',
  resent: 'resends of orders already seen',
  outsideDay: 'orders outside the trading day',
  late: 'late orders, whose minute had closed',
  unknownSymbol: 'orders for symbols without a sector',
} as const;

export type Reason = keyof typeof LEFT_OUT;
export type LeftOut = Partial<Record<Reason, number>>;

export function leaveOut(counts: LeftOut, reason: Reason, count = 1): void {
  counts[reason] = (counts[reason] ?? 0) + count;
}

export function addLeftOut(total: LeftOut, more: LeftOut): LeftOut {
  for (const [reason, count] of Object.entries(more)) leaveOut(total, reason as Reason, count);
  return total;
}
