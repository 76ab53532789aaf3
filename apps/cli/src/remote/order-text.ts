import type { HistoryStep, PublicEvent } from '@tranche/engine';
import type { OrderView } from '@tranche/orders';
import type { TrancheEvent } from '@tranche/client';
import { figureText, terminalFacts, terminalTable, terminalText } from '@tranche/reports/terminal';

const exact = (value: string | number): string => figureText(value, 'exact');
const instrumentOf = ({ venue, symbol }: { venue: string; symbol: string }): string => `${symbol} on ${venue}`;
const sizeOf = ({ quantity, notional }: OrderView): string =>
  quantity ? exact(quantity) : `${exact(notional!)} notional`;
const remarkOf = ({ reason, waitingFor }: OrderView): string | undefined =>
  reason ?? (waitingFor && `waiting: ${waitingFor}`);
const joined = (parts: unknown[], separator = ', '): string => parts.filter(Boolean).join(separator);

function filledOf({ filledQuantity, averagePrice }: OrderView): string {
  return exact(filledQuantity) + (averagePrice === null ? '' : ` at ${figureText(averagePrice, 'price')}`);
}

function parametersOf(parameters: object): string {
  return joined(
    Object.entries(parameters).map(
      ([name, value]) => `${name} ${typeof value === 'string' ? value : JSON.stringify(value)}`,
    ),
  );
}

export function orderLine(order: OrderView): string {
  const { id, state, side } = order;
  const working = order.workingQuantity !== '0' && `working ${exact(order.workingQuantity)}`;
  const progress = joined([`filled ${filledOf(order)}`, working, remarkOf(order)]);
  return terminalText(`${id}  ${state}  ${side} ${sizeOf(order)} ${instrumentOf(order)}  ${progress}`);
}

export function orderDetails(order: OrderView): string {
  const { tca, lastCommand } = order;
  const { type, ...parameters } = order.algo;
  const bps = (value: string | null, name: string): string | false =>
    value !== null && `${figureText(value, 'bps')} bps ${name}`;
  const pricing = [
    order.orderType === 'market' ? 'market' : `peg ${order.peg ?? 'far touch'}`,
    order.pegOffsetTicks && `offset ${order.pegOffsetTicks} ticks`,
    order.postOnly && 'post only',
    order.limitPrice && `limit ${order.limitPrice}`,
  ];
  const working = order.workingChildren.map(({ id, side, quantity, filledQuantity, price, cancelling }) =>
    joined([
      `${id} ${side} ${exact(quantity)} at ${price}`,
      `filled ${exact(filledQuantity)}`,
      cancelling && 'cancelling',
    ]),
  );
  return terminalFacts([
    ['Order', `${order.id}: ${order.side} ${sizeOf(order)} ${instrumentOf(order)}`],
    ['State', joined([order.state, remarkOf(order), order.endedAt && !order.settled && 'still closing'])],
    ['Algorithm', joined([type, parametersOf(parameters)], ': ')],
    ['Price', joined(pricing)],
    ['Window', `${order.startTime} to ${order.endTime}`],
    ['Filled', `${filledOf(order)}, notional ${exact(order.filledNotional)}, fees ${exact(order.fees)}`],
    ['Remaining', exact(order.remaining) + (order.quantity ? '' : ' notional')],
    ['Children', `${exact(order.childCount)} sent`],
    ...working.map((child) => ['Working', child] as const),
    [
      'Cost',
      joined([
        bps(tca.arrivalSlippageBps, 'to arrival'),
        bps(tca.vwapSlippageBps, 'to VWAP'),
        bps(tca.shortfallBps, 'shortfall'),
      ]),
    ],
    ['Profit', order.realizedPnl && `${order.realizedPnl} realised, ${order.netPnl} after fees`],
    ['Held', order.heldQuantity && `${order.heldQuantity} spot, ${order.hedgeQuantity} hedge`],
    ['Details', JSON.stringify(order.details)],
    ['Portfolio', order.portfolio],
    ['Batch', order.batchId],
    [
      'Last command',
      joined([lastCommand.type, lastCommand.operator && `by ${lastCommand.operator}`, `at ${lastCommand.time}`], ' '),
    ],
  ]);
}

export function orderTable(orders: readonly OrderView[]): string {
  return terminalTable({
    columns: [
      ...['Order', 'State', 'Algorithm', 'Side', 'Instrument', 'Size'].map((title) => ({ title })),
      { title: 'Filled', figure: 'exact' },
      { title: 'Done', figure: 'percent' },
      { title: 'Average', figure: 'price' },
      { title: 'Slippage bps', figure: 'bps' },
      { title: 'Portfolio' },
      { title: 'Note' },
    ],
    rows: orders.map((order) => [
      ...[order.id, order.state, order.algo.type, order.side, instrumentOf(order), sizeOf(order), order.filledQuantity],
      ...[order.tca.fillRate, order.averagePrice, order.tca.arrivalSlippageBps, order.portfolio, remarkOf(order) ?? ''],
    ]),
  });
}

function describeEvent(event: PublicEvent): string {
  if (event.type === 'alert') return `alert ${event.code}: ${event.message}`;
  const { side, quantity, price } = event.type === 'fill' ? event : event.child;
  const terms = `${side} ${exact(quantity)} at ${price}`;
  if (event.type === 'fill') return `${event.childId} ${terms}, ${event.liquidity}, fee ${event.fee}`;
  const { id, status, filledQuantity, reason } = event.child;
  const partly = status !== 'filled' && filledQuantity !== '0' && `filled ${exact(filledQuantity)}`;
  return joined([`${id} ${terms}`, status === 'working' ? 'sent' : status, partly, reason]);
}

export function eventLine(event: Exclude<TrancheEvent, { type: 'factors' | 'signal' | 'acknowledgement' }>): string {
  if (event.type === 'order') return orderLine(event.order);
  if (event.type === 'book') {
    const [bid, ask] = [event.bids, event.asks].map(([best]) => (best ? `${exact(best[1])} at ${best[0]}` : 'none'));
    return terminalText(`${event.time}  ${instrumentOf(event)}  bid ${bid}, ask ${ask}`);
  }
  const time = event.type === 'child' ? (event.child.closedAt ?? event.child.sentAt) : event.time;
  return terminalText(`${time}  ${describeEvent(event)}`);
}

export function historyTable(steps: readonly HistoryStep[]): string {
  return terminalTable({
    columns: ['Time', 'Input', 'Operator', 'State', 'What happened'].map((title) => ({ title })),
    rows: steps.map(({ time, input, state, events = [] }) => {
      const { type, id, requestId, operator, request, ...fields } = input;
      const by = operator ?? (request as { operator?: string } | undefined)?.operator ?? '';
      const happened = [type === 'amend' && parametersOf(fields), ...events.map(describeEvent)];
      return [time, type, String(by), state?.value ?? '', joined(happened, '; ')];
    }),
  });
}
