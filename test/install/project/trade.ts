import { connect, RefusedError, type OrderRequestInput } from 'tranche-oms';

const order: OrderRequestInput = {
  id: 'installed',
  venue: 'sim',
  symbol: 'ABC',
  side: 'buy',
  quantity: 100,
  durationSeconds: 600,
  algo: { type: 'twap', slices: 10 },
};
// @ts-expect-error A side is buy or sell.
void ({ ...order, side: 'hold' } satisfies OrderRequestInput);

const client = await connect({ servers: process.argv[2] });
await client.submit(order);
await client.terminate(order.id);
const { state } = await client.waitUntilFinished(order.id);
const code = await client.get('nobody').catch((error: unknown) => error instanceof RefusedError && error.code);
console.log(state, code);
await client.close();
