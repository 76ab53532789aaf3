import { readFile, writeFile } from 'node:fs/promises';
import { brokerAddress, Decimal } from '@tranche/contracts';
import { clusterTopology } from '@tranche/engine';
import { describe, expect, it } from 'vitest';
import { type Service } from '../../support/processes';
import { MARKET } from '../../support/running-system';
import { eventually, openCluster, serviceForTest } from '../../support/test-cluster';
import { hasGo } from './quickfix';
import { filledOf, leavesOf, paidFor, TestBroker, type BrokerOrder } from './test-broker';

const [USERNAME, PASSWORD] = ['desk-login-7', 'correct horse battery'];
const SHARD = clusterTopology(1).shardOf(brokerAddress(MARKET.venue));

/** Two nodes that trade through QuickFIX, over TLS with a client certificate. */
async function openDesk() {
  const broker = await TestBroker.start({ tls: true, password: PASSWORD });
  const cluster = await openCluster();
  const { certificate, key, wire } = broker.engine;
  const session = { host: '127.0.0.1', port: wire.port, senderCompId: 'TRANCHE', targetCompId: 'BROKER' };
  const venues = [{ venue: MARKET.venue, ...session, heartbeatSeconds: 2, allowReplay: true }];
  const scenario = JSON.parse(await readFile(cluster.scenario, 'utf8'));
  await writeFile(
    cluster.scenario,
    JSON.stringify({ ...scenario, venues, risk: { limits: { maxOrderNotional: 50_000 } } }),
  );
  const secrets = { USERNAME, PASSWORD, CA_FILE: certificate, CERT_FILE: certificate, KEY_FILE: key };
  const env = Object.fromEntries(Object.entries(secrets).map(([name, value]) => [`TRANCHE_FIX_SIM_${name}`, value]));
  const nodes = new Map<string, Service>();
  for (const name of ['a', 'b'])
    nodes.set(name, await serviceForTest(['node', ...cluster.servers, '--name', name, '--shards', '1'], { env }));
  const published: string[] = [];
  cluster.connection.subscribe('>', { callback: (_, message) => void published.push(message.string()) });
  const replay = await cluster.startReplay();
  await eventually(() => expect(broker.engine.state.isLoggedOn).toBe(true));

  const { client } = cluster;
  const childrenOf = (id: string) => [...broker.orders.values()].filter((order) => order.id.startsWith(`${id}_`));
  return {
    ...cluster,
    broker,
    wire,
    published,
    childrenOf,
    logs: () => [...nodes.values(), replay].map((service) => service.stderr()).join(''),
    gateway: () =>
      eventually(async () => {
        const owner = nodes.get(
          (await client.status()).shards.find(({ id, answering }) => id === SHARD && answering)!.owner!,
        );
        return owner!;
      }),
    /** Ours and the broker's count agree to the last digit. */
    expectFilled: (id: string, quantity: number) =>
      eventually(async () => {
        const children = childrenOf(id);
        expect(children.map(filledOf).reduce((a, b) => a + b)).toBe(quantity);
        expect(children.filter((order) => leavesOf(order) > 0)).toEqual([]);
        const filledNotional = Decimal.sum(...children.map(paidFor)).toFixed();
        const totals = { filledQuantity: String(quantity), filledNotional, workingQuantity: '0' };
        expect(await client.get(id)).toMatchObject({ state: 'Placed', settled: true, ...totals });
      }),
    expectPosition: (quantity: number) =>
      eventually(async () => {
        const { positions } = await client.portfolio('default');
        expect(positions).toMatchObject([{ quantity: String(quantity) }]);
      }),
  };
}

const buy = (id: string, quantity: number, algo: object) =>
  ({ ...MARKET, id, side: 'buy', quantity: String(quantity), durationSeconds: 600, algo }) as never;

function expectNoOrderTwice({ ordersSeen }: TestBroker) {
  expect(ordersSeen).toEqual([...new Set(ordersSeen)]);
}

describe.runIf(hasGo)('a cluster that trades through QuickFIX', () => {
  it('finishes a TWAP and an iceberg exactly, whatever befalls them, and keeps its credentials', async () => {
    const desk = await openDesk();
    const { broker, wire, client, childrenOf } = desk;
    const seen = (count: number) =>
      eventually(() => expect(Math.min(childrenOf('T').length, childrenOf('I').length)).toBeGreaterThanOrEqual(count));
    const numberOf = ({ id }: BrokerOrder) => Number(id.split('_')[1]);
    const crossed = new Set<string>();
    let isCalm = false;
    // Until it calms down, no child fills by itself: each lives until it is cancelled.
    broker.onOrder = (order) => {
      if (numberOf(order) === 2) return broker.reject(order, 'over the credit limit');
      broker.accept(order);
      broker.fill(order, 1, '10.01');
      if (isCalm && leavesOf(order) > 0) broker.fill(order, leavesOf(order));
    };
    broker.beforeCancel = (order) => {
      crossed.add(order.id);
      broker.fill(order, numberOf(order) === 1 ? leavesOf(order) : 1);
    };
    const interval = { min: 0.5, max: 0.5 };
    await client.submit(buy('T', 1_003, { type: 'twap', slices: 24, intervalSeconds: interval, repriceSeconds: 0.5 }));
    await client.submit(buy('I', 1_001, { type: 'iceberg', clip: '70', timeoutSeconds: 0.5 }));
    await seen(4);
    expect([...crossed]).toEqual(expect.arrayContaining(['T_1', 'I_1', 'T_3', 'I_3']));

    const working = (beyond = 1) => [...broker.orders.values()].filter((order) => leavesOf(order) > beyond);
    const goesOn = (goal = childrenOf('I').length + 2) =>
      eventually(() => expect(childrenOf('I').length).toBeGreaterThanOrEqual(goal));
    /** Loses a fill on its way to us, and then whatever we send. */
    async function loseMessages() {
      await eventually(() => expect(working()).not.toEqual([]));
      const lost = wire.lostBytes.toBroker;
      wire.losing.fromBroker = wire.losing.toBroker = true;
      for (const order of working()) broker.fill(order, 1);
      await eventually(() => expect(wire.lostBytes.toBroker).toBeGreaterThan(lost));
    }
    await loseMessages();
    wire.drop();
    await goesOn();
    const resent = broker.engine.log.out.filter((message) => message[35] === '8' && message[43] === 'Y');
    expect(resent.length).toBeGreaterThan(0);
    expect(broker.received('4').length).toBeGreaterThan(0);

    const gateway = await desk.gateway();
    await loseMessages();
    const { logons } = broker.engine.state;
    await gateway.stop('SIGKILL');
    wire.drop();
    await goesOn();
    expect(broker.engine.state.logons).toBeGreaterThan(logons);

    isCalm = true;
    for (const order of working(0)) broker.fill(order, leavesOf(order));
    await desk.expectFilled('T', 1_003);
    await desk.expectFilled('I', 1_001);
    await desk.expectPosition(2_004);
    expectNoOrderTwice(broker);
    expect(broker.received('A').filter((logon) => logon[34] === '1')).toHaveLength(1);
    expect(broker.engine.log.out.filter((message) => message[35] === '3')).toEqual([]);

    // Every stored record and every answer to a client has crossed NATS.
    const everything = `${desk.published.join('')}${desk.logs()}`;
    expect(broker.received('A')[0]).toMatchObject({ 553: USERNAME, 554: PASSWORD });
    for (const stored of ['HeartBtInt', 'senderCompId', 'the FIX session is up'])
      expect(everything.includes(stored), stored).toBe(true);
    const keyLine = (await readFile(broker.engine.key, 'utf8')).split('\n')[1]!;
    for (const secret of [USERNAME, PASSWORD, keyLine]) expect(everything.includes(secret), secret).toBe(false);
  });

  it('outlives a frozen gateway, hands the session over on a stop, and books a bust after the end', async () => {
    const desk = await openDesk();
    const { broker, client, childrenOf } = desk;
    await client.submit(buy('I', 30, { type: 'iceberg', clip: '10', timeoutSeconds: 500 }));
    const fillChild = async (number: number) => {
      await eventually(() => expect(childrenOf('I')).toHaveLength(number));
      return broker.fill(childrenOf('I')[number - 1]!, 10);
    };
    await eventually(() => expect(childrenOf('I')).toHaveLength(1));
    const frozen = await desk.gateway();
    frozen.process.kill('SIGSTOP');
    const trade = await fillChild(1);
    await eventually(() => expect(childrenOf('I')).toHaveLength(2));
    frozen.process.kill('SIGCONT');
    await fillChild(2);

    await eventually(async () => expect((await client.status()).nodes).toHaveLength(2));
    await eventually(() => expect(childrenOf('I')).toHaveLength(3));
    await (await desk.gateway()).stop();
    await fillChild(3);
    await desk.expectFilled('I', 30);
    expect(broker.received('5').map((logout) => logout[58])).toContain('the session is being handed over');

    broker.bust(childrenOf('I')[0]!, trade);
    await desk.expectFilled('I', 20);
    await desk.expectPosition(20);
    const { stdout } = await desk.run('report', '--live', '--day', '2026-03-02', '--format', 'json');
    expect(JSON.parse(stdout).summary.totalVolume).toBe('20');
    expect(desk.published.some((text) => text.includes('"code":"trade_busted"'))).toBe(true);
    expect(broker.ordersSeen).toEqual(['I_1', 'I_2', 'I_3']);
  });
});
