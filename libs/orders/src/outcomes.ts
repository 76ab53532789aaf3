import { hashText, type Problem } from '@tranche/contracts';
import type { OrderCommand } from './commands';
import type { Order } from './order';

const DIGEST_LENGTH = 12;
const ACCEPTED_KEPT = 16;
const REFUSED_KEPT = 4;

const digits = (text: string): string => (hashText(text) >>> 2).toString(36).padStart(DIGEST_LENGTH / 2, '0');

/** A 60-bit digest: request ids are long, and those that an order remembers are journalled with each step. */
export function keyOf(command: OrderCommand): string {
  const name = command.requestId ?? JSON.stringify(command);
  return digits(command.type + name) + digits(`${name.length}${name}${command.type}`);
}

export function wasAccepted(order: Readonly<Order>, key: string): boolean {
  return order.accepted?.includes(key) ?? false;
}

export function rememberAccepted(order: Order, key: string): void {
  order.accepted = order.accepted
    ? `${order.accepted.slice(1 - (ACCEPTED_KEPT - 1) * (DIGEST_LENGTH + 1))} ${key}`
    : key;
}

export function problemOf(order: Readonly<Order>, key: string): Problem | undefined {
  return order.refused?.find(([refusedKey]) => refusedKey === key)?.[1];
}

/** A repeat gets the same refusal, although the market, a limit or the kill switch may have changed meanwhile. */
export function rememberRefused(order: Order, key: string, problem: Problem): void {
  order.refused = [...(order.refused ?? []).slice(1 - REFUSED_KEPT), [key, problem]];
}
