export { defineAlgorithm, type Algorithm, type Proposal } from './algorithm';
export type { ArbitrageReport } from './algorithms/arbitrage-ledger';
export { withAllPositions } from './algorithms/arbitrage-positions';
export { builtInAlgorithms, withAlgorithms, type Algorithms, type BuiltInAlgoInput } from './algorithms/registry';
export * from './algorithms/timed-plan';
export { orderMachine } from './chart';
export * from './chart-graph';
export * from './commands';
export type { OrderDesk, SendOptions } from './desk';
export type { SendResult } from './leg';
export * from './limits';
export type { OffsetLeg } from './offset-leg';
export {
  ORDER_STATES,
  type LegName,
  type Order,
  type OrderState,
  type OrderStateName,
  type WorkingChild,
} from './order';
export { createOrderKind, type OrderMessage, type OrderReply } from './order-actor';
export * from './request';
export * from './request-json-schema';
export type { Tca } from './tca';
export { viewOf, type ChildView, type OrderView } from './view';
export type { OrderWorld } from './world';
