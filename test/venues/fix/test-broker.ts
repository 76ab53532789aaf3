import { Decimal } from '@tranche/contracts';
import { startQuickFix, type Tags } from './quickfix';

interface Trade {
  id: string;
  quantity: number;
  price: string;
}

export interface BrokerOrder {
  readonly id: string;
  readonly request: Tags;
  readonly quantity: number;
  trades: Trade[];
  /** The OrdStatus of one that was cancelled or rejected. */
  ended?: string;
}

export const filledOf = ({ trades }: BrokerOrder) => trades.reduce((sum, { quantity }) => sum + quantity, 0);
export const paidFor = ({ trades }: BrokerOrder) =>
  trades.reduce((sum, { quantity, price }) => sum.plus(new Decimal(price).times(quantity)), new Decimal(0));
export const leavesOf = (order: BrokerOrder) => (order.ended ? 0 : order.quantity - filledOf(order));
const statusOf = (order: BrokerOrder) => order.ended ?? (leavesOf(order) === 0 ? '2' : filledOf(order) > 0 ? '1' : '0');

/** A broker's order book behind QuickFIX. By default it accepts, cancels and answers; a test decides what trades. */
export class TestBroker {
  readonly orders = new Map<string, BrokerOrder>();
  engine!: Awaited<ReturnType<typeof startQuickFix>>;
  onOrder = (order: BrokerOrder) => this.accept(order);
  /** Runs before a cancel is looked at, so that a fill can cross it. */
  beforeCancel = (_order: BrokerOrder): void => undefined;
  /** While set, it takes requests and says nothing. */
  isMute = false;
  private executions = 0;

  static async start(options?: Parameters<typeof startQuickFix>[1]) {
    const broker = new TestBroker();
    broker.engine = await startQuickFix((request) => broker.take(request), options);
    return broker;
  }

  /** The ClOrdID of every NewOrderSingle in QuickFIX's log, repeats and all. */
  get ordersSeen() {
    return this.received('D').map((message) => message[11]);
  }

  received(type: string) {
    return this.engine.log.in.filter((message) => message[35] === type);
  }

  order(id: string) {
    return this.orders.get(id)!;
  }

  accept(order: BrokerOrder): void {
    this.report(order, '0');
  }

  reject(order: BrokerOrder, text: string) {
    order.ended = '8';
    this.report(order, '8', { 58: text, 103: '99' });
  }

  end(order: BrokerOrder, fields: Tags = {}) {
    order.ended = '4';
    this.report(order, '4', fields);
  }

  /** Gives the ExecID. */
  fill(order: BrokerOrder, quantity: number, price = order.request[44]!, fields: Tags = {}) {
    const id = `E${++this.executions}`;
    order.trades.push({ id, quantity, price });
    this.report(order, 'F', { 17: id, 32: String(quantity), 31: price, ...fields });
    return id;
  }

  /** As in the specification, the busted quantity is open again unless the order has ended. */
  bust(order: BrokerOrder, tradeId: string) {
    order.trades = order.trades.filter(({ id }) => id !== tradeId);
    this.report(order, 'H', { 19: tradeId });
  }

  correct(order: BrokerOrder, tradeId: string, quantity: number, price: string) {
    const id = `E${++this.executions}`;
    order.trades = order.trades.map((trade) => (trade.id === tradeId ? { id, quantity, price } : trade));
    this.report(order, 'G', { 17: id, 19: tradeId, 32: String(quantity), 31: price });
    return id;
  }

  report(order: BrokerOrder, execType: string, fields: Tags = {}) {
    const filled = filledOf(order);
    const average = filled === 0 ? '0' : paidFor(order).div(filled).toDecimalPlaces(12).toFixed();
    const totals = { 38: String(order.quantity), 14: String(filled), 151: String(leavesOf(order)), 6: average };
    this.execution(order.request, { 37: `O-${order.id}`, 150: execType, 39: statusOf(order), ...totals, ...fields });
  }

  private execution(request: Tags, fields: Tags) {
    this.send({
      35: '8',
      11: request[11]!,
      55: request[55]!,
      54: request[54]!,
      17: `E${++this.executions}`,
      ...fields,
    });
  }

  private send(message: Tags) {
    if (!this.isMute) this.engine.send(message);
  }

  private take(request: Tags) {
    if (request[35] === 'D') {
      const order = { id: request[11]!, request, quantity: Number(request[38]), trades: [] };
      this.orders.set(order.id, order);
      return this.onOrder(order);
    }
    const order = this.orders.get(request[41] ?? request[11]!);
    if (request[35] === 'F') return this.cancel(order, { 11: request[11]!, 41: request[41]! });
    if (order) this.report(order, 'I', { 17: '0' });
    else this.execution(request, { 37: 'NONE', 17: '0', 150: 'I', 39: '8', 103: '5', 14: '0', 151: '0', 6: '0' });
  }

  private cancel(order: BrokerOrder | undefined, ids: Tags) {
    if (order && leavesOf(order) > 0) this.beforeCancel(order);
    if (order && leavesOf(order) > 0) return this.end(order, ids);
    const why = order ? { 39: statusOf(order), 102: '0', 58: 'too late' } : { 39: '8', 102: '1' };
    this.send({ 35: '9', 37: 'NONE', 434: '1', ...ids, ...why });
  }
}
