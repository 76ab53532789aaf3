import type { OrderMessage } from '@tranche/orders';
import type { Capacity } from '@tranche/runtime';

/** The default four shards, when full, still fit the heap of the one node that may have to take them all over. */
const MAX_ORDERS_PER_SHARD = 50_000;

export function orderCapacity(actors = MAX_ORDERS_PER_SHARD): Capacity {
  return {
    actors,
    starts: (message) => (message as OrderMessage).type === 'submit',
    reason: `this order's shard is at its limit of ${actors} live orders: wait for some to finish`,
  };
}
