import { once } from 'node:events';
import { connect as dial, createServer, type AddressInfo, type Socket } from 'node:net';
import { connect, ConnectError, OutcomeUnknownError, RefusedError, type Client } from '@tranche/client';
import { connect as connectPlain, type NatsConnection } from 'nats';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { DOTTED_MARKET, resting, startSystem, taking, type System } from '../support/running-system';
import { startServers, type Servers } from '../support/servers';
import { clientForTest, eventually } from '../support/test-cluster';

function gather<Item>(items: AsyncIterable<Item>) {
  const seen: Item[] = [];
  const ended = (async () => {
    for await (const item of items) seen.push(item);
    return seen;
  })();
  return { seen, ended };
}

/** A line to the server that the test can cut. */
async function startLine(url: string) {
  const sockets = new Set<Socket>();
  let isCut = false;
  const server = createServer((near) => {
    if (isCut) return near.destroy();
    const far = dial(Number(new URL(url).port), '127.0.0.1');
    for (const socket of [near, far]) sockets.add(socket.on('error', () => undefined));
    near.pipe(far).pipe(near);
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const cut = () => {
    isCut = true;
    for (const socket of sockets) socket.destroy();
  };
  onTestFinished(() => void (cut(), server.close()));
  return { url: `127.0.0.1:${(server.address() as AddressInfo).port}`, cut, mend: () => (isCut = false) };
}

describe('with a running system', () => {
  let system: System;
  let client: Client;
  beforeAll(async () => {
    system = await startSystem();
    client = await connect({ servers: system.url, timeoutSeconds: 60 });
  });
  afterAll(async () => {
    await client?.close();
    await system?.stop();
  });

  it('steers an order and waits for its final figures', async () => {
    expect((await client.submit(taking('A', { limitPrice: '10' }))).order.state).toBe('Placing');
    const finished = client.waitUntilFinished('A');
    expect((await client.pause('A', { operator: 'desk-1' })).lastCommand.operator).toBe('desk-1');
    expect((await client.amend('A', { limitPrice: '10.02' })).limitPrice).toBe('10.02');
    await client.resume('A');
    expect(await finished).toMatchObject({ state: 'Placed', settled: true, filledQuantity: '100' });
    expect(await client.waitUntilFinished('A')).toMatchObject({ state: 'Placed' });
  });

  it('throws a refusal with its code and field', async () => {
    const error = await client.submit(taking('B', { quantity: '-1' })).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(RefusedError);
    expect(error).toMatchObject({ code: 'invalid_request', field: 'quantity' });
    await expect(client.waitUntilFinished('B')).rejects.toMatchObject({ code: 'not_found' });
    await expect(client.submit(taking('B', { batchId: 'x'.repeat(2 ** 21) }))).rejects.toThrow(/limit is 16384/);
  });

  it('lists across pages, and joins the pages of a history', async () => {
    const ids = ['L1', 'L2', 'L3', 'L4', 'L5'];
    for (const id of ids) await client.submit(resting(id, { batchId: 'L', startTime: '2026-03-02T15:59:00Z' }));
    expect((await gather(client.list({ batchId: 'L', pageSize: 2 })).ended).map(({ id }) => id)).toEqual(ids);

    const operators = Array.from({ length: 120 }, (_, index) => `operator-${index}`);
    for (const [index, operator] of operators.entries())
      await client[index % 2 ? 'resume' : 'pause']('L1', { operator });
    const recorded = async (options?) => (await client.history('L1', options)).steps.map(({ input }) => input.operator);
    expect((await recorded()).slice(2)).toEqual(operators);
    expect(await recorded({ last: 2 })).toEqual(operators.slice(-2));
  });

  it('sets limits, kills and lifts', async () => {
    expect((await client.setLimits('R', { maxOrderNotional: 5_000 })).limits).toEqual({ maxOrderNotional: '5000' });
    await client.submit(resting('R1', { portfolio: 'R' }));
    expect((await client.portfolio('R')).exposure.liveOrders).toBe(1);
    await client.kill({ portfolio: 'R' });
    expect((await client.killSwitch()).engaged).toMatchObject([{ portfolio: 'R' }]);
    expect((await client.waitUntilFinished('R1')).state).toBe('Terminate');
    expect((await client.lift({ portfolio: 'R' })).engaged).toEqual([]);
    expect((await client.status()).nodes).toHaveLength(1);
  });

  it('hears events from the moment that it asks, until the signal', async () => {
    const stop = new AbortController();
    const fills = client.events('fill', ['E'], stop);
    await client.submit(taking('E'));
    await client.waitUntilFinished('E');
    const heard = gather(fills);
    const books = gather(client.events('book', [DOTTED_MARKET.venue, DOTTED_MARKET.symbol], stop));
    await eventually(() => expect([heard.seen[0], books.seen[0]]).toMatchObject([{ childId: 'E_1' }, DOTTED_MARKET]));
    stop.abort();
    expect(await heard.ended).toHaveLength(1);
  });

  it('stops waiting on a signal, and when it is closed', async () => {
    await client.submit(resting('W'));
    await expect(client.waitUntilFinished('W', { signal: AbortSignal.timeout(50) })).rejects.toThrow(/aborted/);
    const other = await clientForTest(system.url);
    const watch = gather(other.watchOrder('W'));
    await eventually(() => expect(watch.seen).not.toEqual([]));
    await other.close();
    expect((await watch.ended).at(-1).state).toBe('Placing');
  });

  it('catches up with all that changed, began or ended while its connection was down', async () => {
    const batchId = 'gap';
    await client.submit(taking('before', { batchId }));
    const { endedAt } = await client.waitUntilFinished('before');
    await eventually(async () =>
      expect(Date.parse((await client.status()).shards[0].time)).toBeGreaterThan(Date.parse(endedAt) + 1),
    );
    for (const id of ['paused', 'ended']) await client.submit(resting(id, { batchId }));
    const line = await startLine(system.url);
    const { seen } = gather((await clientForTest(line.url)).watchOrders({ batchId }));
    const states = () => Object.fromEntries(seen.map(({ id, state }) => [id, state]));
    await eventually(() => expect(states()).toEqual({ paused: 'Placing', ended: 'Placing' }));

    line.cut();
    await client.pause('paused');
    await client.terminate('ended');
    await client.submit(resting('begun', { batchId }));
    await client.submit(taking('come-and-gone', { batchId }));
    await client.waitUntilFinished('come-and-gone');
    line.mend();
    await client.submit(resting('other-batch'));
    await eventually(() =>
      expect(states()).toEqual({ paused: 'Pause', ended: 'Terminate', begun: 'Placing', 'come-and-gone': 'Placed' }),
    );
  });
});

describe('with a scripted node', () => {
  let servers: Servers;
  let node: NatsConnection;
  beforeAll(async () => {
    servers = await startServers();
    node = await connectPlain({ servers: servers.urls });
  });
  afterAll(async () => {
    await node?.close();
    await servers?.stop();
  });

  const refuse = (code: string) => ({ ok: false, error: { code, message: code } });
  const paused = { ok: true, order: { state: 'Pause' } };

  /** Gives the replies in turn, then the last for ever. Null is silence. Resolves with the requests that it gets. */
  async function script(operation: string, replies: (object | null)[]) {
    const requests = [];
    const subscription = node.subscribe(`tranche.${operation}`, {
      callback(_, message) {
        const reply = replies[Math.min(requests.push(message.json()), replies.length) - 1];
        if (reply) message.respond(JSON.stringify(reply));
      },
    });
    onTestFinished(() => subscription.drain());
    await node.flush();
    return requests;
  }

  it('repeats one requestId through no responder, silence, unavailable and overloaded', async () => {
    const client = await clientForTest(servers.urls[0]);
    const pausing = client.pause('A');
    await expect(clientForTest(servers.urls[0], 0.2).then((other) => other.status())).rejects.toThrow();
    const requests = await script('order.pause', [null, refuse('unavailable'), refuse('overloaded'), paused]);
    expect(await pausing).toEqual(paused.order);
    expect(requests).toEqual(Array(4).fill({ id: 'A', requestId: requests[0].requestId }));
    await client.pause('A');
    expect(requests[4].requestId).not.toBe(requests[0].requestId);
  });

  it('does not repeat a firm refusal', async () => {
    const requests = await script('order.pause', [refuse('invalid_state'), paused]);
    await expect((await clientForTest(servers.urls[0])).pause('A')).rejects.toMatchObject({ code: 'invalid_state' });
    expect(requests).toHaveLength(1);
  });

  it.each([
    ['silence', [null]],
    ['unavailable, even if overloaded follows', [refuse('unavailable'), refuse('overloaded')]],
  ])('calls the outcome unknown after %s', async (_, replies) => {
    const requests = await script('order.pause', replies);
    const error = await (await clientForTest(servers.urls[0], 0.5)).pause('A').catch((thrown) => thrown);
    expect(error).toBeInstanceOf(OutcomeUnknownError);
    await eventually(() => expect(error.requestId).toBe(requests[0].requestId));
  });

  it('says that nothing was done when no node took the command, or when it only read', async () => {
    const client = await clientForTest(servers.urls[0], 4);
    await script('order.get', [null]);
    const errors = await Promise.all(
      [client.pause('A'), client.get('A')].map((call) => call.catch((thrown) => thrown)),
    );
    expect(errors).toMatchObject(Array(2).fill({ name: 'RefusedError', code: 'unavailable' }));
    expect(errors[0].message).toMatch(/no Tranche node answers/);
  });

  it('finds a change whose event was lost, and never goes back to an older state', async () => {
    const order = { id: 'A', childCount: 1, filledQuantity: '5', lastCommand: { time: '2026-03-02T15:00:00Z' } };
    const last = { ...order, filledQuantity: '9', settled: true };
    await script(
      'order.get',
      [order, last].map((view) => ({ ok: true, order: view })),
    );
    const { seen, ended } = gather((await clientForTest(servers.urls[0])).watchOrder('A'));
    await eventually(() => expect(seen).not.toEqual([]));
    node.publish('tranche.events.order.A', JSON.stringify({ type: 'order', order: { ...order, filledQuantity: '2' } }));
    expect(await ended).toEqual([order, last]);
  });

  it('hears the event that follows a message that is no order', async () => {
    const order = { id: 'A', lastCommand: { time: '2026-03-02T15:00:00Z' } };
    const last = { ...order, settled: true };
    await script('order.get', [{ ok: true, order }]);
    const { seen } = gather((await clientForTest(servers.urls[0])).watchOrder('A'));
    await eventually(() => expect(seen).not.toEqual([]));
    for (const text of ['hello', JSON.stringify({ type: 'order', order: last })])
      node.publish('tranche.events.order.A', text);
    await eventually(() => expect(seen).toEqual([order, last]));
  });

  it('hears the alert that follows messages that are no alerts', async () => {
    const alert = { type: 'alert', code: 'price_limit' };
    await script('order.pause', [paused]);
    const client = await clientForTest(servers.urls[0]);
    const alerts = client.events('alert');
    // The server has the subscription once it has passed on a later request.
    await client.pause('A');
    for (const text of ['hello', 'null', '{}', JSON.stringify(alert)]) node.publish('tranche.events.alert', text);
    expect((await alerts.next()).value).toEqual(alert);
  });

  it('names the server that it cannot reach', async () => {
    const line = await startLine(servers.urls[0]);
    line.cut();
    const error = await connect({ servers: line.url }).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(ConnectError);
    expect(error.message).toContain(line.url);
  });
});
