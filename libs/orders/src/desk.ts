import {
  addTo,
  decimalOf,
  differenceOf,
  hashText,
  randomAt,
  ZERO,
  type Decimal,
  type DecimalValue,
  type InstrumentRef,
  type Micros,
  type TimeInForce,
  type Trigger,
  type VolumeProfile,
} from '@tranche/contracts';
import { calendarOf, instrumentIn } from '@tranche/market';
import { allowedQuantity } from './allowance';
import { sendChild } from './children';
import { checkTimeInForce, finiteDecimal, noteOf, storedTrigger } from './desk-input';
import { maySend, tradableBook } from './gates';
import { Leg, type SendResult } from './leg';
import { OffsetLeg } from './offset-leg';
import type { OffsetLegName, OrderStateName } from './order';
import type { Book, Pricing } from './pricing';
import type { OrderRequest } from './request';
import * as sizing from './sizing';
import { isFinishing } from './timetable';
import type { Turn } from './turn';
import { profileIn } from './world';

export interface SendOptions {
  /** A hard cap. Without one, a tail that is under the minimum joins the child. */
  readonly ceiling?: DecimalValue;
  readonly timeInForce?: TimeInForce;
  /** Prices the child at the order's `limitPrice`, if it has one, rather than at its peg. */
  readonly atLimit?: boolean;
}

/**
 * All that an algorithm can see and do in one step. Whatever it asks for, no child passes the size, the limit price
 * or the band, leaves the grid, or goes out when it should not. Amounts are in the order's unit, quantity or notional.
 */
export class OrderDesk extends Leg {
  readonly time: Micros;
  readonly startAt: Micros;
  readonly endAt: Micros;
  readonly request: OrderRequest;
  readonly state: OrderStateName;
  /** True in the first decision after a pause. */
  readonly resumed: boolean;

  constructor(turn: Turn) {
    super(turn, 'open');
    this.time = turn.time;
    this.startAt = turn.order.terms.startAt;
    this.endAt = turn.order.terms.endAt;
    this.request = turn.order.request;
    this.state = turn.state;
    this.resumed = turn.resumed;
  }

  get size(): Decimal {
    return decimalOf(this.turn.order.terms.size);
  }

  /** The size less what has filled. */
  get remaining(): Decimal {
    return sizing.remainingAmount(this.turn.order);
  }

  /** The size less what has filled or is working. */
  get unsent(): Decimal {
    const { order } = this.turn;
    if (order.children.length === 0) return this.remaining;
    return sizing.atLeastZero(this.remaining.minus(sizing.workingAmount(order, this.instrument)));
  }

  /** The smallest child at `price`. */
  get minimum(): Decimal {
    return sizing.minimumAmount(this.turn.order, this.instrument, this.price);
  }

  /** The unfilled part of the children that an amendment has cancelled since the last child was sent. */
  get displaced(): Decimal | undefined {
    const { displaced } = this.turn.order;
    return displaced === undefined ? undefined : decimalOf(displaced);
  }

  /** Why the venue ended the latest child unfilled, if it did so unasked. */
  get setback(): string | undefined {
    return this.turn.order.setbacks?.open?.reason;
  }

  /** False after a terminate that asked to keep the position. */
  get flatten(): boolean {
    return !this.turn.order.keepsPosition;
  }

  get calendar(): ReturnType<typeof calendarOf> {
    return calendarOf(this.instrument.calendar);
  }

  get profile(): VolumeProfile | undefined {
    return profileIn(this.turn.world.setup, this.request);
  }

  /** The quantity that the feed has traded since the order's start. */
  get marketVolume(): Decimal {
    const { world, order } = this.turn;
    const volume = world.market.traded(this.instrument)?.volume ?? ZERO;
    return sizing.atLeastZero(differenceOf(volume, order.arrival?.volume ?? '0'));
  }

  /** The best bid and ask, or undefined on the same terms as `price`. */
  book(instrument: InstrumentRef = this.request): Book | undefined {
    return tradableBook(this.turn, instrumentIn(this.turn.world.setup, instrument));
  }

  /** A quantity as an amount at `price`; zero while there is no price. */
  amountOf(quantity: Decimal): Decimal {
    return this.price ? sizing.amountOf(this.turn.order, this.instrument, decimalOf(quantity), this.price) : ZERO;
  }

  /** The `index`th number in [0, 1) of this order's own sequence. */
  random(index: number): number {
    return randomAt(hashText(this.request.id) ^ this.turn.world.setup.seed, index);
  }

  /** Sends one child for `amount`, rounded down to the lot and cut to what is unsent. */
  send(amount: DecimalValue, { ceiling, timeInForce = 'gtc', atLimit }: SendOptions = {}): SendResult {
    const { turn, instrument } = this;
    const { order } = turn;
    checkTimeInForce(timeInForce);
    if (!this.mayOpen()) return 'held';
    const price = atLimit && order.terms.limitPrice ? this.priceBy(this.pricing(true)) : this.price;
    if (!price) return 'held';
    const lots = (value: DecimalValue): Decimal => sizing.quantityOf(order, instrument, finiteDecimal(value), price);
    const available = lots(this.unsent);
    const minimum = sizing.minimumQuantity(instrument, price);
    const fitted = sizing.fitChild(lots(amount), available, minimum, ceiling === undefined ? undefined : lots(ceiling));
    if (order.children.length === 0) order.exhausted = available.lt(minimum) || undefined;
    if (!fitted) return 'tooSmall';
    const quantity = allowedQuantity(turn, fitted, available);
    if (!quantity?.gte(minimum) || !maySend(turn, 'open')) return 'held';
    const isProtected = order.request.orderType === 'market' && timeInForce === 'gtc';
    sendChild(turn, 'open', price, quantity, isProtected ? 'ioc' : timeInForce);
    order.displaced = undefined;
    return 'sent';
  }

  /** For algorithms with `tend`; `hedge` and `unhedge` need `hedgeIn` too. */
  leg(name: OffsetLegName): OffsetLeg {
    const { offsets } = this.turn.order;
    if (!(name === 'close' ? offsets : offsets?.hedgeIn)) throw new Error(`this algorithm has no ${name} leg`);
    return new OffsetLeg(this.turn, name);
  }

  /** Says, from `tend`, what is still to be closed or hedged. The order is not done until nothing is. */
  holds(what: string): void {
    this.turn.order.holding = what ? noteOf(what) : undefined;
  }

  /** Wakes and triggers last until the next decision, so ask again each time. */
  wakeAt(time: Micros): void {
    this.turn.wakeAt(time);
  }

  wakeOn(trigger: Trigger): void {
    this.turn.wakeOn(storedTrigger(trigger));
  }

  /** Wakes the order when `marketVolume` reaches a level. */
  wakeOnVolume(volume: Decimal): void {
    const { venue, symbol } = this.request;
    const atLeast = addTo(this.turn.order.arrival?.volume ?? '0', decimalOf(volume));
    this.wakeOn({ on: 'volume', instrument: { venue, symbol }, atLeast });
  }

  /** Completes "waiting for …" in the order's view. */
  waitFor(what: string): void {
    this.turn.waitFor(noteOf(what));
  }

  alert(code: string, message: string): void {
    this.turn.alert(noteOf(code), noteOf(message));
  }

  /** Ends an order that has filled something and has no working child as Placed, whatever remains. */
  finish(): void {
    this.turn.order.exhausted = true;
  }

  /** Ends the order as TimedOut. */
  giveUp(reason: string): void {
    this.turn.gaveUp = true;
    this.turn.order.reason = reason === undefined ? undefined : noteOf(reason);
  }

  protected override pricing(atLimit = false): Pricing {
    const { orderType, peg, pegOffsetTicks, postOnly } = this.request;
    const { limitPrice } = this.turn.order.terms;
    if (orderType === 'market') return { limitPrice, atLimit: true };
    if (isFinishing(this.turn.order, this.time)) return { limitPrice, atLimit };
    return { limitPrice, atLimit, peg, pegOffsetTicks, postOnly };
  }

  private mayOpen(): boolean {
    const { state, time, order } = this.turn;
    if (state !== 'Placing' || time >= order.terms.endAt) return false;
    if (order.hold?.reason) this.waitFor(`a risk limit: ${order.hold.reason}`);
    else if (order.amendment && this.size.gt(order.amendment.terms.size)) this.waitFor('an amendment to take effect');
    else return true;
    return false;
  }
}
