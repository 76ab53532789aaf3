import type { NatsConnection } from '@nats-io/transport-node';
import { eventSubject } from '@tranche/contracts';
import type { Operation } from '@tranche/engine';
import { algoJsonSchema, jsonSchemaOf, orderRequestSchema, type Algorithms, type OrderView } from '@tranche/orders';
import type { RunningNode } from '../node';
import { marketReads } from './market-reads';
import type { OrderFeed } from './order-board';
import type { Desk } from './routes';

const READS = [
  ...['order.get', 'order.history', 'risk.show', 'status', 'factors.list', 'factors.query', 'factors.signals'],
  ...['monitor.nbbo', 'monitor.activity', 'limits.list', 'alerts.list'],
];
const COMMANDS = [
  ...['order.submit', 'order.pause', 'order.resume', 'order.terminate', 'order.amend'],
  ...['risk.kill', 'risk.lift', 'risk.limits', 'limits.set', 'limits.remove', 'alerts.ack'],
];

function orderEvents(connection: NatsConnection): OrderFeed['subscribe'] {
  const prefix = `${eventSubject('order')}.`;
  let reportGap: (() => void) | undefined;
  void (async () => {
    for await (const { type } of connection.status()) if (type === 'disconnect' || type === 'reconnect') reportGap?.();
  })();
  return (onOrder, onGap) => {
    if (connection.isClosed()) return () => undefined;
    reportGap = onGap;
    const subscription = connection.subscribe(`${prefix}*`, {
      callback(error, message) {
        if (!error) onOrder(message.subject.slice(prefix.length), () => message.json<{ order: OrderView }>().order);
      },
    });
    return () => {
      reportGap = undefined;
      subscription.unsubscribe();
    };
  };
}

export function liveDesk(running: RunningNode, algorithms: Algorithms): Desk {
  const { node, operations, connection } = running;
  const named = (names: readonly string[]): [string, Operation][] =>
    Object.entries(operations).filter(([name]) => names.includes(name));
  const marketTime = (): number => Math.max(0, ...node.ownShards.map(({ time }) => time));
  const request = jsonSchemaOf(orderRequestSchema);
  const ticket = { ...request, properties: { ...request.properties, algo: algoJsonSchema(algorithms) } };
  return {
    describe: () => ({
      source: running.name,
      isBacktest: false,
      instruments: node.deployment.setup.instruments.map(({ venue, symbol, tickSize }) => ({
        venue,
        symbol,
        tickSize,
      })),
      ticket,
    }),
    marketTime,
    orders: {
      list: node.gateway['order.list'] as OrderFeed['list'],
      get: (id) => node.gateway['order.get']({ id }) as ReturnType<OrderFeed['get']>,
      subscribe: orderEvents(connection),
    },
    reads: new Map([...named(READS), ...Object.entries(marketReads(running, algorithms, marketTime))]),
    commands: new Map(named(COMMANDS)),
  };
}
