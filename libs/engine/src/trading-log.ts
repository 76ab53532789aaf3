import { ORDER_KIND, type AlertEvent, type ChildEvent, type FillEvent, type TradingEvent } from '@tranche/contracts';
import type { OrderState } from '@tranche/orders';
import { kindOf, type Address, type StepRecord } from '@tranche/runtime';

/** Gathers what the journal acknowledges. */
export class TradingLog {
  readonly orderStates = new Map<Address, OrderState>();
  readonly children = new Map<string, ChildEvent>();
  readonly fills: FillEvent[] = [];
  readonly alerts: AlertEvent[] = [];

  /** True for a step of an order. */
  add(step: StepRecord): boolean {
    for (const event of (step.events ?? []) as TradingEvent[]) {
      if (event.type === 'child') this.children.set(event.child.id, event);
      else if (event.type === 'fill') this.fills.push(event);
      else this.alerts.push(event);
    }
    const isOrder = kindOf(step.actor) === ORDER_KIND;
    if (isOrder && step.state !== undefined) this.orderStates.set(step.actor, step.state as OrderState);
    return isOrder;
  }
}
