import { limitsKey, type TradingEvent } from '@tranche/contracts';
import {
  FLOW_ADDRESS,
  LIMITS_ROW,
  QUOTES_ADDRESS,
  TABLES_ROW,
  type FlowMessage,
  type FlowTables,
  type OwnOrder,
} from '@tranche/monitoring';
import {
  advanceEntry,
  FORMAT_VERSION,
  readable,
  type Address,
  type Entry,
  type KeyValue,
  type Outlet,
  type Ports,
} from '@tranche/runtime';
import { shardRouter, storedDirectory } from '../router';
import { MONITORING_SHARD } from '../topology';
import { alertOutlet, type AlertStore } from './alerts';

/** In the control bucket: whether our own orders are watched. Order shards read it, and need no monitoring node to. */
const OWN_ORDERS_KEY = 'own-orders';
const REREAD_MS = 500;
const ORDERS_PER_CALL = 2_000;
const WRITES_AT_ONCE = 64;

type Keyed = readonly [key: string, entry: Entry];

/** Copies the rows of an actor that `entryOf` names to a bucket. A removed row is null. */
function rowOutlet(
  address: Address,
  bucket: KeyValue,
  entryOf: (key: string, row: unknown) => [key: string, state: unknown] | undefined,
): Outlet<Keyed> {
  return {
    purpose: 'write a key-value entry',
    pick: (steps, { shard, position }) =>
      (shard === MONITORING_SHARD ? steps : [])
        .flatMap(({ actor, rows = [] }) => (actor === address ? rows : []))
        .flatMap(([name, row]): Keyed[] => {
          const [key, state] = entryOf(name, row) ?? [];
          return key === undefined ? [] : [[key, { version: FORMAT_VERSION, position, state }]];
        }),
    async deliver(items) {
      for (const latest = [...new Map(items)]; latest.length > 0;) {
        await Promise.all(latest.splice(0, WRITES_AT_ONCE).map(([key, entry]) => advanceEntry(bucket, key, entry, 0)));
      }
    },
  };
}

function ownOrdersOutlet(ports: Ports): Outlet<OwnOrder & { readonly shard: string }> {
  const callShard = shardRouter(ports, storedDirectory(ports));
  let unwatchedUntil = -Infinity;
  return {
    purpose: 'pass child orders to the monitoring shard',
    pick(steps, { shard, position }) {
      const orders: (OwnOrder & { shard: string })[] = [];
      if (ports.clock.now() < unwatchedUntil) return orders;
      for (const { events } of steps) {
        for (const event of (events ?? []) as readonly TradingEvent[]) {
          if (event.type !== 'child' || event.status !== 'working') continue;
          const { sentAt, symbol, quantity } = event.child;
          orders.push({ shard, position, index: orders.length, order: [sentAt, symbol, quantity, 0, false] });
        }
      }
      return orders;
    },
    async deliver(orders) {
      const setting = await ports.control.get<Entry<boolean>>(OWN_ORDERS_KEY);
      if (!setting || !readable(setting.value).state) return void (unwatchedUntil = ports.clock.now() + REREAD_MS);
      for (let start = 0; start < orders.length; start += ORDERS_PER_CALL) {
        const batch = orders.slice(start, start + ORDERS_PER_CALL);
        const message: FlowMessage = { type: 'own', shard: batch[0]!.shard, batch };
        const { kind } = await callShard(MONITORING_SHARD, { type: 'request', to: FLOW_ADDRESS, message });
        if (kind !== 'answered') throw new Error('it does not answer; is a node running the role monitoring?');
      }
    },
  };
}

/** What leaves a shard's journal for monitoring: alerts, the limits table, and child orders. */
export function monitoringOutlets(ports: Ports, alerts: AlertStore, limits: KeyValue): Outlet[] {
  return [
    alertOutlet(alerts),
    ownOrdersOutlet(ports),
    rowOutlet(QUOTES_ADDRESS, limits, (key, row) =>
      key.startsWith(LIMITS_ROW) ? [limitsKey(key.slice(LIMITS_ROW.length)), row] : undefined,
    ),
    rowOutlet(FLOW_ADDRESS, ports.control, (key, row) =>
      key === TABLES_ROW ? [OWN_ORDERS_KEY, (row as FlowTables).ownOrders] : undefined,
    ),
  ];
}
