import {
  ORDER_KIND,
  orderAddress,
  refusal,
  type AlertEvent,
  type ChildEvent,
  type Corrections,
  type ExecutionReport,
  type Grant,
  type Hold,
  type Killed,
  type Micros,
  type Reply,
} from '@tranche/contracts';
import type { Actor, ActorKind } from '@tranche/runtime';
import { draftOrder, killProblem, settleAdmission } from './admission';
import { settleAllowance } from './allowance';
import { refuseAmendment } from './amendment';
import { isNews } from './booking';
import { orderCommandSchemas, type OrderCommand, type SubmitCommand } from './commands';
import { bookCorrection } from './corrections';
import { noteOf } from './desk-input';
import { askForGrant, reportExposure } from './exposure';
import { obey } from './obey';
import { isSettled, type Order, type OrderState } from './order';
import { keyOf, problemOf } from './outcomes';
import { runChart } from './run-chart';
import { deadlineOf, expiresAt } from './timetable';
import { Turn, type OrderStep } from './turn';
import { viewOf, type OrderView } from './view';
import type { OrderWorld } from './world';

type Notice = ExecutionReport | Corrections | Grant | Hold | Killed | { readonly type: 'market' };
export type OrderMessage = OrderCommand | Notice;
export type OrderReply = Reply<{ order: OrderView; warnings?: readonly string[] }>;
type OrderEvent = ChildEvent | AlertEvent;

export function createOrderKind(world: OrderWorld): ActorKind<OrderState, never, OrderMessage, OrderEvent> {
  return {
    name: ORDER_KIND,
    storage: 'entry',
    mayChange: (message) => message.type !== 'get',
    restore: (id, state) => new OrderActor(world, id, state),
  };
}

/** Joins the chart to the runtime: messages become the chart's events, and what changed is saved. */
class OrderActor implements Actor<OrderState, never, OrderMessage, OrderEvent> {
  constructor(
    private readonly world: OrderWorld,
    private readonly id: string,
    private state: OrderState | undefined,
  ) {
    if (state?.context.triggers) world.market.watch(orderAddress(id), state.context.triggers);
  }

  get deadline(): Micros {
    return this.state ? deadlineOf(this.state.context) : Infinity;
  }

  get finished(): boolean {
    return !this.state || isSettled(this.state.context);
  }

  receive(message: OrderMessage, step: OrderStep): void {
    if (isCommand(message)) return this.answer(message, step);
    if (!this.state) return;
    const turn = this.begin(this.state, step, message.type === 'killed' ? message.operator : undefined);
    hear(turn, message);
    this.commit(turn);
  }

  wake(step: OrderStep): void {
    this.receive({ type: 'market' }, step);
  }

  fail(reason: string, step: OrderStep): void {
    const cause = noteOf(reason);
    const turn = this.state && new Turn(this.world, step, this.state);
    if (turn && !turn.order.admission) {
      runChart({ type: 'FAIL', turn, reason: cause });
    } else {
      const message = `Order ${this.id} could not be started: ${cause}`;
      step.emit({ type: 'alert', time: step.time, code: 'step_failed', message, orderId: this.id });
      // Its first decision threw and took the grant with it. Nothing was sent, so the submit is refused.
      if (turn?.order.admission === 'pending')
        settleAdmission(turn, { code: 'invalid_request', message, field: 'algo' });
    }
    if (turn) this.commit(turn);
  }

  private answer(command: OrderCommand, step: OrderStep): void {
    const { state } = this;
    const error = command.type === 'submit' && state && problemOf(state.context, keyOf(command));
    if (error) return step.reply({ ok: false, error });
    if (!state || state.context.admission === 'refused') {
      if (command.type === 'submit') return this.submit(command, step);
      return step.reply(refusal('not_found', `there is no order ${this.id}`, 'id'));
    }
    if (state.context.admission) return step.defer();
    const turn = this.begin(state, step);
    // Its wake may still be queued, and no command may revive an order whose time is up.
    if (turn.order.endedAt === undefined && turn.time >= expiresAt(turn.order)) runChart({ type: 'TICK', turn });
    const verdict = obey(turn, command);
    this.commit(turn);
    if (verdict === 'later') return step.defer();
    if (verdict !== 'ok') return step.reply(verdict);
    const order = viewOf(this.state!, this.world)!;
    const warnings = command.type === 'submit' && turn.order.warnings;
    step.reply((warnings ? { ok: true, order, warnings } : { ok: true, order }) satisfies OrderReply);
  }

  private submit(command: SubmitCommand, step: OrderStep): void {
    const { order, problem: error } = draftOrder(this.world, command, step.time, this.state?.context);
    const turn = new Turn(this.world, step, { value: 'Init', context: order });
    // The refusal is stored, or a late copy of this request could start the order after a lift or a price move.
    if (error) settleAdmission(turn, error);
    else askForGrant(turn);
    this.commit(turn);
    if (error) step.reply({ ok: false, error });
    else step.defer();
  }

  /** A kill that the order has not yet heard of comes before anything else. */
  private begin(state: OrderState, step: OrderStep, operator?: string): Turn {
    const turn = new Turn(this.world, step, state);
    const { order, time } = turn;
    if (order.endedAt !== undefined || order.admission === 'refused') return turn;
    if (this.world.kills.isKilled(order.request.portfolio, order.generation)) {
      if (order.admission) settleAdmission(turn, killProblem(order.request.portfolio));
      else runChart({ type: 'TERMINATE', turn, command: { type: 'kill', at: time, operator } });
    }
    return turn;
  }

  private commit(turn: Turn): void {
    const { order } = turn;
    const before = this.state?.context;
    if (turn.exposureChanged || (before && isSettled(order) && !isSettled(before))) reportExposure(turn);
    // Triggers that have fired are gone, so even unchanged ones are set again.
    if (order.triggers || before?.triggers) this.world.market.watch(orderAddress(this.id), order.triggers ?? []);
    if (before && turn.state === this.state?.value && isUnchanged(before, order)) return;
    this.state = { value: turn.state, context: order };
    turn.step.save(this.state);
  }
}

function isCommand(message: OrderMessage): message is OrderCommand {
  return message.type in orderCommandSchemas;
}

function hear(turn: Turn, notice: Notice): void {
  const { order } = turn;
  if (notice.type === 'report') {
    if (isNews(order, notice)) runChart({ type: 'REPORT', turn, report: notice });
    return;
  }
  if (notice.type === 'killed') return;
  if (notice.type === 'corrections') {
    for (const correction of notice.corrections) {
      hear(turn, correction.closing);
      bookCorrection(turn, correction);
    }
  }
  if (notice.type === 'grant') takeGrant(turn, notice);
  if (notice.type === 'hold' && notice.version > (order.hold?.version ?? -1)) {
    order.hold = { version: notice.version, reason: notice.reason };
  }
  if (!order.admission && !isSettled(order)) runChart({ type: 'TICK', turn });
}

function takeGrant(turn: Turn, { ask, refused }: Grant): void {
  const { order } = turn;
  if (ask !== order.ask) {
    // A late ask may have reached a portfolio that had forgotten this order.
    if (isSettled(order) && !refused) turn.exposureChanged = true;
    return;
  }
  if (settleAllowance(turn, refused)) return;
  if (order.admission) settleAdmission(turn, refused);
  else if (refused) refuseAmendment(turn, refused);
  else order.ask = undefined;
}

function isUnchanged(before: Readonly<Order>, after: Order): boolean {
  // Looking fields up by name is slow, and most steps change one of these.
  if (before.children !== after.children || before.exposureVersion !== after.exposureVersion) return false;
  for (const name in after) {
    const field = name as keyof Order;
    if (before[field] !== after[field] && field !== 'triggers' && field !== 'memory') return false;
  }
  const same = (field: 'triggers' | 'memory'): boolean =>
    before[field] === after[field] || JSON.stringify(before[field]) === JSON.stringify(after[field]);
  return same('triggers') && same('memory');
}
