import { fromIso, seconds, validate, type Micros, type Problem } from '@tranche/contracts';
import { orderRequestSchema, type OrderRequest } from '@tranche/orders';
import type { BacktestInput } from './run';

export interface PlannedOrder {
  /** Its place among the scenario's commands, from 0. */
  readonly index: number;
  readonly request: OrderRequest;
  readonly startAt: Micros;
  readonly endAt: Micros;
}

/** The scenario's submits before they have run: those that are well formed, with their windows, and the rest. */
export function plannedOrders({ commands, data }: BacktestInput): {
  orders: PlannedOrder[];
  malformed: { index: number; error: Problem }[];
} {
  const planned: ReturnType<typeof plannedOrders> = { orders: [], malformed: [] };
  for (const [index, { name, body, at = data.firstBookTime }] of commands.entries()) {
    if (name !== 'submit') continue;
    const checked = validate(orderRequestSchema, body);
    if (!checked.ok) {
      planned.malformed.push({ index, error: checked.error });
      continue;
    }
    const { startTime, endTime, durationSeconds } = checked.value;
    const startAt = Math.max(at, startTime ? fromIso(startTime) : at);
    const endAt = endTime ? fromIso(endTime) : startAt + seconds(durationSeconds!);
    planned.orders.push({ index, request: checked.value, startAt, endAt });
  }
  return planned;
}
