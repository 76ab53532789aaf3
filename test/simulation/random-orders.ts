import { SECOND, toIso, type Micros } from '@tranche/contracts';
import type { OrderRequestInput, OrderView } from '@tranche/orders';
import type { Dice } from './dice';
import { BASE_CENTS, FUTURE, price, SPOT, STOCK } from './random-market';

export const ALGORITHMS = ['twap', 'vwap', 'iceberg', 'pov', 'direct', 'arbitrage'] as const;

export interface OrderStyle {
  readonly portfolios: readonly string[];
  /** Stretches every window, interval and timeout. At 1 an order lasts up to 12 s. */
  readonly stretch: number;
}

const limitPrice = (dice: Dice): string => price(BASE_CENTS + dice.int(-25, 25));

export function randomOrder(
  dice: Dice,
  id: string,
  now: Micros,
  { portfolios, stretch }: OrderStyle,
): OrderRequestInput {
  const type = dice.pick(ALGORITHMS);
  const instrument = type === 'arbitrage' ? SPOT : dice.pick([SPOT, SPOT, FUTURE, STOCK]);
  const isNotional = dice.chance(0.3);
  /** So many times the base price, in the order's unit. */
  const amount = (units: number): string => {
    if (isNotional) return String(Math.round(units * 100));
    return instrument === SPOT ? units.toFixed(1) : String(Math.ceil(instrument === FUTURE ? units * 10 : units));
  };
  const units = dice.int(10, 200) / 10;
  const span = (min: number, max: number): number => (dice.int(min * 10, max * 10) / 10) * stretch;
  const clip = () => ({ clip: amount(Math.max(0.6, units / dice.int(1, 6))), timeoutSeconds: span(0.5, 3) });
  const entry = dice.int(-15, 10);
  const algo = {
    twap: () => ({
      slices: dice.int(1, 6),
      sizeJitter: dice.maybe(0.3, amount(units / 10)),
      intervalSeconds: dice.maybe(0.3, { min: span(0.3, 1), max: span(1, 2) }),
      repriceSeconds: span(0.5, 2),
    }),
    vwap: () => ({ profile: 'flat', maxParticipation: dice.maybe(0.4, '0.5'), repriceSeconds: span(0.5, 2) }),
    iceberg: clip,
    pov: () => ({ rate: String(dice.int(10, 60) / 100 / stretch) }),
    direct: () => ({ timeInForce: dice.pick(['gtc', 'gtc', 'ioc', 'fok']) }),
    arbitrage: () => ({
      ...clip(),
      future: FUTURE,
      entryBasis: `${entry}e-4`,
      exitBasis: `${entry - dice.int(1, 8)}e-4`,
      hedge: dice.chance(0.8),
    }),
  }[type]();
  const pricing = dice.pick([
    {},
    { orderType: 'market' } as const,
    { peg: dice.pick(['bid', 'ask', 'mid'] as const), pegOffsetTicks: dice.maybe(0.3, dice.int(-2, 2)) },
    { peg: 'mid', postOnly: true } as const,
  ]);
  return {
    id,
    ...instrument,
    ...pricing,
    side: type === 'arbitrage' ? 'buy' : dice.pick(['buy', 'sell'] as const),
    [isNotional ? 'notional' : 'quantity']: amount(units),
    limitPrice: dice.maybe(0.3, limitPrice(dice)),
    startTime: dice.maybe(0.2, toIso(now + Math.round(span(0, 2) * SECOND))),
    durationSeconds: span(3, 12),
    finishSeconds: type === 'arbitrage' || 'postOnly' in pricing ? undefined : dice.maybe(0.2, span(0.5, 2)),
    portfolio: dice.pick(portfolios),
    algo: { type, ...algo },
  };
}

export function randomCommand(
  dice: Dice,
  order: OrderView,
  { stretch }: OrderStyle,
): [operation: string, body: object] {
  if (order.state === 'Pause' && dice.chance(0.6)) return ['order.resume', {}];
  const unit = order.notional ? 'notional' : 'quantity';
  return dice.pick<[string, object]>([
    ['order.pause', {}],
    ['order.pause', {}],
    ['order.resume', {}],
    ['order.terminate', { flatten: dice.maybe(0.3, false) }],
    ['order.amend', { [unit]: String(Math.ceil(Number(order[unit]) * dice.pick([0.3, 0.7]))) }],
    ['order.amend', { [unit]: String(Math.ceil(Number(order[unit]) * dice.pick([1.3, 2]))) }],
    ['order.amend', { limitPrice: limitPrice(dice) }],
    ['order.amend', { endTime: new Date(Date.parse(order.endTime) + dice.int(-3, 3) * stretch * 1_000).toISOString() }],
  ]);
}
