import { differenceOf, roundDownTo, type Decimal, type DecimalValue } from '@tranche/contracts';
import { sendChild } from './children';
import { finiteDecimal } from './desk-input';
import { maySend } from './gates';
import { Leg, type SendResult } from './leg';
import { sideOf } from './order';
import { contractsFor, fitChild, gridOf, lesserOf, minimumQuantity, unitsOf } from './sizing';
import { offsetsEndAt } from './timetable';

/** Closes or hedges at the far touch, in any state, but never more than the order has taken on. */
export class OffsetLeg extends Leg {
  /** The smallest child at the latest far touch, however old that is. */
  get minimum(): Decimal {
    const quote = this.turn.world.market.quote(this.instrument);
    const touch = sideOf(this.turn.order, this.name) === 'buy' ? quote?.ask : quote?.bid;
    return minimumQuantity(this.instrument, touch?.isZero() ? undefined : touch);
  }

  /** Sends up to `quantity`. */
  send(quantity: DecimalValue): SendResult {
    const { turn, instrument, name } = this;
    const { lot } = gridOf(instrument);
    const wanted = roundDownTo(finiteDecimal(quantity), lot);
    if (wanted.lt(this.minimum)) return 'tooSmall';
    const price = turn.time < offsetsEndAt(turn.order) ? this.price : undefined;
    if (!price) return 'held';
    const available = roundDownTo(this.uncovered(price).minus(this.workingQuantity), lot);
    const minimum = minimumQuantity(instrument, price);
    // What is not hedged now can join a later fill, but a tail of a position could never be closed.
    const fitted = name === 'hedge' ? lesserOf(wanted, available) : fitChild(wanted, available, minimum, wanted);
    if (!fitted || fitted.lt(minimum)) return 'tooSmall';
    if (!maySend(turn, name)) return 'held';
    sendChild(turn, name, price, fitted, 'gtc');
    return 'sent';
  }

  private uncovered(price: Decimal): Decimal {
    const { turn, instrument, totals } = this;
    const { open, hedge } = turn.order.filled;
    if (this.name !== 'hedge') {
      return differenceOf((this.name === 'close' ? open : hedge)?.filledQuantity ?? '0', totals.filledQuantity);
    }
    return contractsFor(instrument, unitsOf(turn.instrument(), open).minus(unitsOf(instrument, totals)), price);
  }
}
