import { instrumentName } from '@tranche/contracts';
import type { OrderStateName, OrderView } from '@tranche/orders';
import { counted, figureText } from '../page/figures';
import type { Table, Tone } from '../page/model';
import { tableOf, type ColumnOf } from '../page/table-of';
import type { BacktestSummary, CommandPlace } from './summary';

export const STATE_TONES: Record<OrderStateName, Tone> = {
  Init: 'muted',
  Placing: 'accent',
  Pause: 'warning',
  Placed: 'good',
  TimedOut: 'warning',
  Terminate: 'bad',
};

export function sizeText({ quantity, notional }: Pick<OrderView, 'quantity' | 'notional'>): string {
  return quantity ? figureText(quantity, 'exact') : `${figureText(notional!, 'exact')} notional`;
}

export function headline({ data, orders, children, fills, seed }: BacktestSummary): string {
  const span = data.from === null ? '' : ` from ${data.from} to ${data.to}`;
  const counts = [counted(orders.length, 'order'), counted(children, 'child', 'children'), counted(fills, 'fill')];
  return `${counts.join(', ')}; ${counted(data.events, 'market event')}${span}; seed ${seed}`;
}

export const ORDER_COLUMNS: readonly ColumnOf<BacktestSummary['orders'][number]>[] = [
  { title: 'Order', cell: (order) => order.id },
  { title: 'Algo', cell: (order) => order.algo.type },
  { title: 'Side', cell: (order) => order.side },
  { title: 'Instrument', cell: instrumentName },
  { title: 'State', tones: STATE_TONES, cell: (order) => order.state },
  { title: 'Quantity', figure: 'exact', cell: (order) => order.filledQuantity },
  { title: 'Filled', figure: 'percent', cell: (order) => order.tca.fillRate },
  { title: 'Children', figure: 'exact', cell: (order) => order.childCount },
  { title: 'Fills', figure: 'exact', cell: (order) => order.fillCount },
  { title: 'Avg price', figure: 'price', cell: (order) => order.averagePrice },
];

export const SLIPPAGE_COLUMNS: readonly ColumnOf<OrderView>[] = [
  { title: 'vs arrival', figure: 'bps', cell: ({ tca }) => tca.arrivalSlippageBps },
  { title: 'vs VWAP', figure: 'bps', cell: ({ tca }) => tca.vwapSlippageBps },
  { title: 'Shortfall', figure: 'bps', cell: ({ tca }) => tca.shortfallBps },
];

export function costsTable({ orders }: BacktestSummary): Table {
  return tableOf('Costs in basis points; positive is against us', orders, [
    { title: 'Order', cell: (order) => order.id },
    ...SLIPPAGE_COLUMNS,
    { title: 'Participation', figure: 'percent', cell: ({ tca }) => tca.participation },
    { title: 'Maker share', figure: 'percent', cell: ({ tca }) => tca.makerShare },
    { title: 'Fees paid', figure: 'amount', cell: (order) => order.fees },
  ]);
}

const command = (place: CommandPlace): string => `${place.command}. ${place.name} ${place.id ?? ''}`;

export function refusedTable(refused: BacktestSummary['refused']): Table {
  return tableOf('Refused commands', refused, [
    { title: 'Command', cell: command },
    { title: 'Code', cell: ({ code }) => code },
    { title: 'Cause', cell: ({ message }) => message },
  ]);
}

export function outcomeTables({ orders, positions, refused, warnings, alerts }: BacktestSummary): Table[] {
  const arbitrages = orders.filter((order) => order.realizedPnl !== undefined);
  const explained = orders.filter((order) => order.reason ?? order.waitingFor);
  return [
    tableOf('Arbitrage profit on both legs; funding is not included', arbitrages, [
      { title: 'Order', cell: (order) => order.id },
      { title: 'Realised', figure: 'amount', cell: (order) => order.realizedPnl },
      { title: 'After fees', figure: 'amount', cell: (order) => order.netPnl },
      { title: 'Spot held', figure: 'exact', cell: (order) => order.heldQuantity },
      { title: 'Futures short', figure: 'exact', cell: (order) => order.hedgeQuantity },
    ]),
    tableOf('Closing positions', positions, [
      { title: 'Portfolio', cell: (held) => held.portfolio },
      { title: 'Instrument', cell: instrumentName },
      { title: 'Quantity', figure: 'exact', cell: (held) => held.quantity },
      { title: 'Avg price', figure: 'price', cell: (held) => held.averagePrice },
      { title: 'Mark', figure: 'price', cell: (held) => held.markPrice },
      { title: 'Realised', figure: 'amount', cell: (held) => held.realizedPnl },
      { title: 'Unrealised', figure: 'amount', cell: (held) => held.unrealizedPnl },
      { title: 'Fees', figure: 'amount', cell: (held) => held.fees },
      { title: 'Net profit', figure: 'amount', cell: (held) => held.netPnl },
    ]),
    tableOf('Why orders stopped', explained, [
      { title: 'Order', cell: (order) => order.id },
      { title: 'Reason', cell: (order) => order.reason ?? `waiting for ${order.waitingFor}` },
    ]),
    refusedTable(refused),
    tableOf('Warnings', warnings, [
      { title: 'Command', cell: command },
      { title: 'Warning', cell: ({ message }) => message },
    ]),
    tableOf('Alerts', alerts, [
      { title: 'Time', cell: ({ time }) => time },
      { title: 'About', cell: (alert) => alert.orderId ?? alert.portfolio },
      { title: 'Code', cell: ({ code }) => code },
      { title: 'Message', cell: ({ message }) => message },
    ]),
  ];
}
