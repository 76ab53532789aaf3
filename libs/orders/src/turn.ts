import {
  MILLISECOND,
  type AlertEvent,
  type ChildEvent,
  type Instrument,
  type Micros,
  type Trigger,
} from '@tranche/contracts';
import { instrumentIn } from '@tranche/market';
import type { Step } from '@tranche/runtime';
import { copyOf } from './copies';
import { instrumentRefOf, type LegName, type Order, type OrderState, type OrderStateName } from './order';
import type { OrderWorld } from './world';

export type OrderStep = Step<OrderState, never, ChildEvent | AlertEvent>;

/** One step of one order: its working copy, and where the effects go. */
export class Turn {
  readonly time: Micros;
  readonly order: Order;
  /** What held the order up before this step, while it was Placing. */
  readonly waitedFor: string | undefined;
  state: OrderStateName;
  /** The portfolio must hear of this step. */
  exposureChanged = false;
  resumed = false;
  /** The algorithm will send no more. */
  gaveUp = false;

  constructor(
    readonly world: OrderWorld,
    readonly step: OrderStep,
    { value, context }: OrderState,
  ) {
    this.time = step.time;
    this.order = copyOf(context);
    this.waitedFor = value === 'Placing' ? context.waitingFor : undefined;
    this.state = value;
  }

  instrument(leg: LegName = 'open'): Instrument {
    return instrumentIn(this.world.setup, instrumentRefOf(this.order, leg));
  }

  /** Each look at the order says afresh what it waits for. */
  stopWaiting(): void {
    this.order.wakeAt = this.order.triggers = this.order.waitingFor = undefined;
  }

  wakeAt(time: Micros): void {
    const later = time > this.time ? Math.ceil(time) : this.time + MILLISECOND;
    if (later < (this.order.wakeAt ?? Infinity)) this.order.wakeAt = later;
  }

  wakeOn(trigger: Trigger): void {
    this.order.triggers = [...(this.order.triggers ?? []), trigger];
  }

  waitFor(what: string): void {
    this.order.waitingFor ??= what;
  }

  alert(code: string, message: string): void {
    const { id, portfolio } = this.order.request;
    this.step.emit({ type: 'alert', time: this.time, code, message, orderId: id, portfolio });
  }
}
