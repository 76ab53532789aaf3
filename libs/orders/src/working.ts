import { SECOND, seconds } from '@tranche/contracts';
import type { Algorithm } from './algorithm';
import { settleAmendment } from './amendment';
import { cancelChildren, pollQuietChildren } from './children';
import { OrderDesk } from './desk';
import type { Mark } from './order';
import { isFinishing, isUnwinding, offsetsEndAt } from './timetable';
import type { Turn } from './turn';
import { algorithmIn, midText } from './world';

/** What an order does in every state: keeps its books in order, and lets its algorithm close and hedge. */
export function tend(turn: Turn): void {
  const { order, time } = turn;
  turn.stopWaiting();
  settleAmendment(turn);
  pollQuietChildren(turn);
  if (order.endedAt === undefined) markArrival(turn);
  if (!order.offsets || !order.arrival) return;

  if (!order.faulted) {
    order.holding = undefined;
    consult(turn, (algorithm, desk, memory) => algorithm.tend?.(desk, order.request.algo, memory));
  }
  if (order.endedAt !== undefined) windDown(turn);
  else if (time < order.terms.endAt) turn.wakeAt(order.terms.endAt);
}

/** Lets the algorithm send. */
export function work(turn: Turn): void {
  const { order, time } = turn;
  if (time >= order.terms.endAt || (order.exhausted && order.filled.open && order.children.length === 0)) return;
  consult(turn, (algorithm, desk, memory) => {
    if (!isFinishing(order, time)) return algorithm.decide(desk, order.request.algo, memory);
    if (!desk.cancelMoved() && desk.children.length === 0) {
      desk.send(desk.unsent, { ceiling: algorithm.ceiling?.(desk, order.request.algo, memory) });
    }
    if (desk.price) desk.wakeAt(time - ((time - order.terms.finishAt!) % SECOND) + SECOND);
    return memory;
  });
  if (order.terms.finishAt !== undefined && time < order.terms.finishAt) turn.wakeAt(order.terms.finishAt);
  if (order.exhausted && !order.filled.open) turn.waitFor('a price at which its size reaches the minimum');
}

export function markOf(turn: Turn): Mark {
  const { world, order } = turn;
  const traded = world.market.traded(order.request);
  return {
    mid: midText(world, order.request),
    volume: traded?.volume.toFixed(),
    turnover: traded?.turnover,
  };
}

function consult(turn: Turn, ask: (algorithm: Algorithm, desk: OrderDesk, memory: unknown) => unknown): void {
  const { order } = turn;
  const algorithm = algorithmIn(turn.world, order.request.algo.type);
  const desk = new OrderDesk(turn);
  const memory = order.memory === undefined ? algorithm.start(desk, order.request.algo) : order.memory;
  order.memory = ask(algorithm, desk, memory) ?? null;
}

function markArrival(turn: Turn): void {
  const { order, time, world } = turn;
  if (time < order.terms.startAt) return turn.waitFor('its start time');
  if (order.arrival?.mid !== undefined) return;
  const now = markOf(turn);
  const age = time - (world.market.quote(order.request)?.time ?? -Infinity);
  const mid = age <= seconds(world.setup.risk.maxBookAgeSeconds) ? now.mid : undefined;
  // A shard that has just been taken over knows nothing yet, which does not mean that nothing has traded.
  const first =
    !order.arrival || (order.arrival.volume === undefined && now.volume !== undefined) ? now : order.arrival;
  if (first === now || mid) order.arrival = { volume: first.volume, turnover: first.turnover, mid };
}

/** An order that has ended closes and hedges for a bounded time, then says what it could not. */
function windDown(turn: Turn): void {
  const { order, time } = turn;
  const until = offsetsEndAt(order);
  if (isUnwinding(order) && time < until) return turn.wakeAt(until);
  turn.stopWaiting();
  cancelChildren(turn, () => true);
  if (order.children.length === 0) abandonHolding(turn);
}

export function abandonHolding(turn: Turn): void {
  const { order } = turn;
  if (order.holding)
    turn.alert('position_left', `Order ${order.request.id} has ended and still holds ${order.holding}`);
  order.holding = undefined;
}
