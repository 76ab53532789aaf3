import { instrumentKey, InputError, SECOND, toIso, type Micros, type Problem } from '@tranche/contracts';
import { calendarOf } from '@tranche/market';
import type { OrderRequest } from '@tranche/orders';
import { instrumentsOf } from '../backtest/notes';
import { plannedOrders, type PlannedOrder } from '../backtest/planned-orders';
import type { BacktestInput } from '../backtest/run';

/** One order, moved to one start time. */
export interface Trial extends PlannedOrder {
  /** Which of the start times, from 0. */
  readonly start: number;
}

export interface ComparePlan {
  readonly trials: readonly Trial[];
  /** Fewer than were asked for if the data is too short. */
  readonly starts: number;
  /** Trading time between two starts. */
  readonly step: Micros;
  readonly longestWindow: Micros;
  readonly refused: readonly { readonly index: number; readonly error: Problem }[];
}

/**
 * Every order is moved by the same amounts of trading time, from none to as much as still ends inside the data.
 * So orders that start together in the scenario meet the same markets.
 */
export function planComparison(input: BacktestInput, wantedStarts: number): ComparePlan {
  const { instruments, dataEndsAt } = input.setup;
  const indexes = new Map(instruments.map((instrument, index) => [instrumentKey(instrument), index]));
  const { orders, malformed: refused } = plannedOrders(input);
  if (orders.length + refused.length === 0)
    throw new InputError(`${input.name}: commands: there is no order to compare; add a submit for each`);
  const ids = new Set<string>();
  const windows = orders.flatMap((order) => {
    const { index, request, startAt, endAt } = order;
    if (ids.has(request.id)) {
      refused.push({ index, error: { code: 'duplicate_id', message: `an earlier order has the id ${request.id}` } });
      return [];
    }
    ids.add(request.id);
    const places = instrumentsOf(request).map((ref) => indexes.get(instrumentKey(ref)) ?? -1);
    const calendar = calendarOf(instruments[places[0]!]?.calendar ?? '24x7');
    // An instrument without data is no reason to hold the other orders to one start.
    const dataEnd = Math.min(...places.map((place) => dataEndsAt?.[place] ?? input.data.lastTime!));
    const length = calendar.tradingTimeBetween(startAt, endAt);
    return { order, calendar, length, room: calendar.tradingTimeBetween(endAt, dataEnd) };
  });

  const room = windows.reduce((least, it) => Math.min(least, it.room), Infinity);
  const starts = Math.min(wantedStarts, 1 + Math.floor(room / SECOND));
  const step = starts > 1 ? SECOND * Math.floor(room / (starts - 1) / SECOND) : 0;
  const trials = windows.flatMap(({ order, calendar, length }) =>
    Array.from({ length: starts }, (_, start): Trial => {
      const startAt = start === 0 ? order.startAt : calendar.addTradingTime(order.startAt, start * step);
      const endAt = start === 0 ? order.endAt : calendar.addTradingTime(startAt, length);
      return { index: order.index, start, startAt, endAt, request: moved(order.request, startAt, endAt) };
    }),
  );
  const longestWindow = windows.reduce((most, { length }) => Math.max(most, length), 0);
  return { trials, starts, step, longestWindow, refused };
}

function moved({ durationSeconds, ...request }: OrderRequest, startAt: Micros, endAt: Micros): OrderRequest {
  return { ...request, startTime: toIso(startAt), endTime: toIso(endAt) };
}
