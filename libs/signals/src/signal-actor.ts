import {
  Decimal,
  DEFAULT_PORTFOLIO,
  fromIso,
  instrumentKey,
  labelSchema,
  orderAddress,
  SECOND,
  toIso,
  type AlertEvent,
  type DecimalText,
  type InstrumentRef,
  type Micros,
  type OpeningPosition,
  type Refusal,
  type Side,
  type SignalEvent,
  type Strategy,
} from '@tranche/contracts';
import type { Algorithms, SubmitCommand } from '@tranche/orders';
import { addressOf, type Actor, type ActorKind, type Address, type Step } from '@tranche/runtime';
import type { OrderOutcome, SubmitLetter } from './order-letters';
import { submitFor } from './signal-order';

export const SIGNAL_KIND = 'signal';

export const signalAddress = (instrument: InstrumentRef): Address => addressOf(SIGNAL_KIND, instrumentKey(instrument));

/** An order has usually settled this long after its end. */
const FIRST_ASK: Micros = SECOND;
const NEXT_ASK: Micros = 5 * SECOND;

/** A bar whose score has passed a threshold. */
export interface Scored {
  readonly type: 'scored';
  readonly strategy: string;
  readonly instrument: InstrumentRef;
  readonly minute: Micros;
  readonly score: number;
  readonly side: Side;
}

/** An order that may still fill. */
interface Pending {
  readonly strategy: string;
  readonly command: SubmitCommand;
  readonly askAt: Micros;
  readonly wasRefused?: true;
}

/** What one strategy has done in the instrument. */
interface Holding {
  readonly strategy: string;
  readonly lastMinute: Micros;
  /** What its portfolio opened with, and the fills of its settled orders. */
  readonly position: DecimalText;
}

interface SignalState {
  readonly format: 1;
  readonly holdings: readonly Holding[];
}

type SignalStep = Step<SignalState, Pending, AlertEvent>;

export interface SignalWorld {
  readonly strategies: readonly Strategy[];
  readonly positions: readonly OpeningPosition[];
  readonly algorithms: Algorithms;
  /** Why the host takes no new orders now, if there is a reason. */
  readonly refuseSubmit?: () => Refusal | undefined;
  readonly onSignal: (signal: SignalEvent, step: Step) => void;
}

const signed = (quantity: DecimalText, side: Side): Decimal => new Decimal(quantity).times(side === 'buy' ? 1 : -1);
const endOf = ({ request }: SubmitCommand): Micros => fromIso(request.endTime!);

function alertRefusal(strategy: string, orderId: string, reason: string, step: SignalStep): void {
  const message = `The order of a signal of ${strategy} was refused: ${reason}`;
  step.emit({ type: 'alert', time: step.time, code: 'signal_refused', message, orderId });
}

/** Turns one instrument's scores into orders, within each strategy's position cap. Its rows are pending orders. */
class SignalActor implements Actor<SignalState, Pending, Scored | OrderOutcome, AlertEvent> {
  readonly finished = false;

  constructor(
    private readonly world: SignalWorld,
    private readonly address: Address,
    private holdings: readonly Holding[],
    private readonly pending: Map<string, Pending>,
  ) {}

  get deadline(): Micros {
    return [...this.pending.values()].reduce((earliest, { askAt }) => Math.min(earliest, askAt), Infinity);
  }

  receive(message: Scored | OrderOutcome, step: SignalStep): void {
    if (message.type === 'scored') this.fire(message, step);
    else this.settle(message, step);
  }

  wake(step: SignalStep): void {
    for (const order of this.pending.values())
      if (order.askAt <= step.time) this.submit({ ...order, askAt: step.time + NEXT_ASK }, step);
  }

  fail(reason: string, step: SignalStep): void {
    step.emit({ type: 'alert', time: step.time, code: 'step_failed', message: `A signal was dropped: ${reason}` });
  }

  private fire({ strategy: name, instrument, minute, score, side }: Scored, step: SignalStep): void {
    const strategy = this.world.strategies.find((each) => each.name === name)!;
    const holding = this.holdingOf(name);
    if (minute <= holding.lastMinute) return;
    this.hold({ ...holding, lastMinute: minute }, step);
    const { quantity } = strategy.order;
    const times = { time: toIso(minute), firedAt: toIso(step.time) };
    const signal: SignalEvent = { type: 'signal', ...times, ...instrument, strategy: name, score, side, quantity };
    if (this.reach(holding, side).plus(quantity).gt(strategy.maxPosition)) return this.world.onSignal(signal, step);
    const parsed = submitFor(strategy, { instrument, side, minute, firedAt: step.time }, this.world.algorithms);
    if (!parsed.ok) throw new Error(parsed.error.message);
    const { command } = parsed;
    const refused = this.world.refuseSubmit?.();
    if (refused) alertRefusal(name, command.id, refused.error.message, step);
    else this.submit({ strategy: name, command, askAt: endOf(command) + FIRST_ASK }, step);
    this.world.onSignal({ ...signal, orderId: command.id }, step);
  }

  /** How far the position would go to one side if every pending order to that side filled, and none to the other. */
  private reach({ strategy, position }: Holding, side: Side): Decimal {
    let reach = signed(position, side);
    for (const { strategy: owner, command } of this.pending.values())
      if (owner === strategy && command.request.side === side) reach = reach.plus(command.request.quantity!);
    return reach;
  }

  private settle(outcome: OrderOutcome, step: SignalStep): void {
    const { orderId } = outcome;
    const order = this.pending.get(orderId);
    if (order === undefined) return;
    if ('refused' in outcome) {
      if (!order.wasRefused) alertRefusal(order.strategy, orderId, outcome.refused, step);
      // Until its window has ended, a repeat of the letter may still be accepted.
      if (outcome.time < endOf(order.command)) return this.keep({ ...order, wasRefused: true }, step);
    } else {
      const holding = this.holdingOf(order.strategy);
      const position = signed(outcome.filledQuantity, order.command.request.side).plus(holding.position).toFixed();
      this.hold({ ...holding, position }, step);
    }
    this.pending.delete(orderId);
    step.remove(orderId);
  }

  private submit(order: Pending, step: SignalStep): void {
    const { command } = order;
    this.keep(order, step);
    const letter: SubmitLetter = { type: 'signal', command, replyTo: this.address };
    step.send(orderAddress(command.id), command.id, letter);
  }

  private keep(order: Pending, step: SignalStep): void {
    this.pending.set(order.command.id, order);
    step.put(order.command.id, order);
  }

  private holdingOf(strategy: string): Holding {
    return this.holdings.find((each) => each.strategy === strategy) ?? this.opening(strategy);
  }

  private opening(strategy: string): Holding {
    const { order } = this.world.strategies.find(({ name }) => name === strategy)!;
    const portfolio = labelSchema.parse(order['portfolio'] ?? DEFAULT_PORTFOLIO);
    const lots = this.world.positions.filter(
      (lot) => lot.portfolio === portfolio && signalAddress(lot) === this.address,
    );
    const position = lots.reduce((sum, { quantity }) => sum.plus(quantity), new Decimal(0)).toFixed();
    return { strategy, lastMinute: 0, position };
  }

  private hold(holding: Holding, step: SignalStep): void {
    this.holdings = [...this.holdings.filter(({ strategy }) => strategy !== holding.strategy), holding];
    step.save({ format: 1, holdings: this.holdings });
  }
}

export function createSignalKind(
  world: SignalWorld,
): ActorKind<SignalState, Pending, Scored | OrderOutcome, AlertEvent> {
  return {
    name: SIGNAL_KIND,
    storage: 'checkpoint',
    restore: (key, state, rows) =>
      new SignalActor(world, addressOf(SIGNAL_KIND, key), state?.holdings ?? [], new Map(rows)),
  };
}
