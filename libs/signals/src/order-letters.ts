import type { DecimalText, Micros } from '@tranche/contracts';
import type { OrderReply, SubmitCommand } from '@tranche/orders';
import type { Actor, ActorKind, Address, Step } from '@tranche/runtime';
import { isSignalOrderId } from './signal-order';

/** From a signal actor to an order. A repeat changes nothing, so it also serves to ask how the order has ended. */
export interface SubmitLetter {
  readonly type: 'signal';
  readonly command: SubmitCommand;
  readonly replyTo: Address;
}

/** From an order to its signal actor: that it has settled, or that it was refused at `time`. */
export type OrderOutcome = { readonly type: 'outcome'; readonly orderId: string; readonly time: Micros } & (
  { readonly filledQuantity: DecimalText } | { readonly refused: string }
);

const isLetter = (message: unknown): message is SubmitLetter => (message as SubmitLetter).type === 'signal';

function answeringByLetter(step: Step, { command, replyTo }: SubmitLetter): Step {
  const tell = (result: { filledQuantity: DecimalText } | { refused: string }): void =>
    step.send(replyTo, 'outcome', { type: 'outcome', orderId: command.id, time: step.time, ...result });
  return {
    time: step.time,
    save: step.save.bind(step),
    put: step.put.bind(step),
    remove: step.remove.bind(step),
    send: step.send.bind(step),
    isSending: step.isSending.bind(step),
    broadcast: step.broadcast.bind(step),
    emit: step.emit.bind(step),
    // The signal actor asks again.
    defer() {},
    reply(body) {
      const reply = body as OrderReply;
      if (!reply.ok) tell({ refused: reply.error.message });
      else if (reply.order.settled) tell({ filledQuantity: reply.order.filledQuantity });
    },
  };
}

function takingLetters(order: Actor): Actor {
  return {
    get deadline() {
      return order.deadline;
    },
    get finished() {
      return order.finished;
    },
    wake: (step) => order.wake(step),
    fail: (reason, step) => order.fail(reason, step),
    receive: (message, step) =>
      isLetter(message)
        ? order.receive(message.command, answeringByLetter(step, message))
        : order.receive(message, step),
  };
}

/** Lets orders take a submit from a signal actor, which has no request to be answered on. */
export function withSignalLetters(orders: ActorKind): ActorKind {
  return {
    ...orders,
    restore(id, state, rows) {
      const order = orders.restore(id, state, rows);
      return isSignalOrderId(id) ? takingLetters(order) : order;
    },
  };
}
