export { Client, connect, ConnectError, OutcomeUnknownError, RefusedError } from '@tranche/client';
export type {
  ClientOptions,
  CommandOptions,
  EventOf,
  KillOptions,
  LimitsInput,
  ListFilter,
  Submitted,
  TrancheEvent,
  WatchFilter,
  WatchOptions,
} from '@tranche/client';
export type { DecimalText, ErrorCode } from '@tranche/contracts';
export { InputError } from '@tranche/contracts/wire';
export type { ClusterStatus, HistoryStep } from '@tranche/engine';
export type { OrderRequestInput, OrderStateName, OrderView, Tca } from '@tranche/orders';
export type { KillSwitchView, PortfolioView, PositionView } from '@tranche/risk';
