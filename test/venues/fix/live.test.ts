import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { play, syntheticStream } from '../../support/exchange-streams';
import { ETH, hasCcxt, LocalExchange } from '../../support/local-exchange';
import { scratchFolder } from '../../support/scratch';
import { clientForTest, eventually, upForTest } from '../../support/test-cluster';
import { hasGo } from './quickfix';
import { TestBroker } from './test-broker';

it.runIf(hasGo && hasCcxt)('an order on live prices reaches a broker by configuration alone', async () => {
  const broker = await TestBroker.start();
  broker.onOrder = (order) => void broker.fill(order, order.quantity);
  const stream = syntheticStream(4, 6_000);
  const exchange = await LocalExchange.start(stream.snapshot);
  const player = play(exchange, stream);
  onTestFinished(() => player.stop().then(() => exchange.stop()));
  const folder = await scratchFolder();
  const session = { host: '127.0.0.1', port: broker.engine.wire.port, senderCompId: 'TRANCHE', targetCompId: 'BROKER' };
  const scenario = await exchange.writeScenario(folder, {
    venues: [{ venue: ETH.venue, ...session, tls: false, symbols: { [ETH.symbol]: 'ETHUSDT' } }],
    risk: { limits: { maxOrderNotional: 50_000 } },
  });
  const up = await upForTest([scenario, '--store', join(folder, 'store')]);
  const client = await clientForTest(up.natsUrl);
  await client.events('book', [ETH.venue, ETH.symbol]).next();

  const order = { ...ETH, side: 'buy', durationSeconds: 300, algo: { type: 'direct' } } as const;
  await expect(client.submit({ ...order, id: 'large', quantity: '10000' })).rejects.toThrow(/maxOrderNotional/);
  await client.submit({ ...order, id: 'A', quantity: '2' });
  await eventually(async () => expect(await client.get('A')).toMatchObject({ state: 'Placed', filledQuantity: '2' }));
  expect(broker.received('D')).toMatchObject([{ 11: 'A_1', 55: 'ETHUSDT', 38: '2' }]);
});
