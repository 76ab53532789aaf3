import { once } from 'node:events';
import { createServer, type AddressInfo, type Socket } from 'node:net';
import { join } from 'node:path';
import { connect, type NatsConnection } from 'nats';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { startService, tranche } from '../support/processes';
import { DOTTED_MARKET, resting, startSystem, taking, type System } from '../support/running-system';
import { startServers } from '../support/servers';
import { eventually } from '../support/test-cluster';

let system: System;
let nats: NatsConnection;

beforeAll(async () => {
  system = await startSystem();
  nats = await connect({ servers: system.url });
});

afterAll(async () => {
  await nats?.close();
  await system?.stop();
});

async function send(operation: string, text: string, connection = nats) {
  return JSON.parse((await connection.request(`tranche.${operation}`, text, { timeout: 60_000 })).string());
}
const ask = (operation: string, body: unknown = {}) => send(operation, JSON.stringify(body));
const refusal = (code: string, field?: string, message: string | RegExp = /./) => ({
  ok: false,
  error: { code, field, message: expect.stringMatching(message) },
});
const settled = (id: string) =>
  eventually(async () => expect((await ask('order.get', { id })).order.settled).toBe(true));

function collect(subject: string) {
  const seen = [];
  const subscription = nats.subscribe(subject, { callback: (_, message) => seen.push(message.json()) });
  onTestFinished(() => subscription.unsubscribe());
  return seen;
}

describe('commands', () => {
  it('steer an order from its submit to its end', async () => {
    const id = 'life';
    expect(await ask('order.submit', resting(id))).toMatchObject({ ok: true, order: { id, state: 'Placing' } });
    expect((await ask('order.pause', { id, operator: 'desk-1' })).order).toMatchObject({
      state: 'Pause',
      lastCommand: { type: 'pause', operator: 'desk-1' },
    });
    expect((await ask('order.amend', { id, quantity: 250 })).order.quantity).toBe('250');
    expect((await ask('order.resume', { id })).order.state).toBe('Placing');
    expect((await ask('order.terminate', { id })).order.state).toBe('Terminate');
    expect((await ask('order.get', { id })).order).toMatchObject({ state: 'Terminate', filledQuantity: '0' });
    expect(await ask('order.resume', { id })).toEqual(refusal('invalid_state'));
  });

  it('set limits, kill and lift', async () => {
    const portfolio = 'guarded';
    const limited = await ask('risk.limits', { portfolio, limits: { maxOrderNotional: 2_000 } });
    expect(limited.portfolio.limits).toEqual({ maxOrderNotional: '2000' });
    const large = await ask('order.submit', resting('large', { portfolio, quantity: 500 }));
    expect(large.error).toMatchObject({ code: 'risk_limit', message: expect.stringContaining('maxOrderNotional') });
    await ask('order.submit', resting('small', { portfolio }));
    expect((await ask('risk.show', { portfolio })).portfolio.exposure.liveOrders).toBe(1);

    expect((await ask('risk.kill', { portfolio })).killSwitch.engaged).toMatchObject([{ portfolio }]);
    expect((await ask('order.get', { id: 'small' })).order.state).toBe('Terminate');
    expect((await ask('order.submit', resting('late', { portfolio }))).error.code).toBe('risk_limit');
    expect((await ask('risk.lift', { portfolio })).killSwitch.engaged).toEqual([]);
    expect((await ask('order.submit', resting('late', { portfolio }))).ok).toBe(true);
    expect((await ask('risk.show')).killSwitch.portfolios).toContain(portfolio);
  });

  it('take an empty message as an empty object', async () => {
    const { nodes, shards } = await send('status', '');
    expect(nodes).toHaveLength(1);
    expect(shards.map((shard) => shard.answering)).toEqual(Array(9).fill(true));
  });

  it('do not run twice under one requestId', async () => {
    const id = 'retried';
    const submit = resting(id, { requestId: 'submit-1' });
    const replies = await Promise.all([ask('order.submit', submit), ask('order.submit', submit)]);
    expect(replies.map((reply) => reply.order.childCount)).toEqual([1, 1]);
    await ask('order.pause', { id, requestId: 'pause-1' });
    await ask('order.resume', { id });
    expect((await ask('order.pause', { id, requestId: 'pause-1' })).order.state).toBe('Placing');
    await ask('order.amend', { id, quantity: 200, requestId: 'amend-1' });
    await ask('order.amend', { id, quantity: 300 });
    expect((await ask('order.amend', { id, quantity: 200, requestId: 'amend-1' })).order.quantity).toBe('300');

    await ask('risk.kill', { portfolio: 'once', requestId: 'kill-1' });
    await ask('risk.lift', { portfolio: 'once' });
    expect((await ask('risk.kill', { portfolio: 'once', requestId: 'kill-1' })).killSwitch.engaged).toEqual([]);
  });

  it('keep an id taken after its order has finished', async () => {
    await ask('order.submit', taking('taken'));
    await settled('taken');
    expect((await ask('order.submit', taking('taken'))).order).toMatchObject({ state: 'Placed', childCount: 1 });
    expect((await ask('order.submit', taking('taken', { quantity: 7 }))).error.code).toBe('duplicate_id');
  });
});

describe('bad input', () => {
  const order = (fields: object) => JSON.stringify(taking('bad', fields));

  it.each([
    ['malformed JSON', '{"id": "bad",', refusal('invalid_request', undefined, /not JSON/)],
    ['JSON that is no object', 'null', refusal('invalid_request', undefined, /object/)],
    ['an oversized message', order({ batchId: 'x'.repeat(900_000) }), refusal('invalid_request', undefined, /16384/)],
    ['an unknown field', order({ quantitty: 1 }), refusal('invalid_request', 'quantitty')],
    ['a field named __proto__', `{"__proto__":{},${order({}).slice(1)}`, refusal('invalid_request', '__proto__')],
    ['an unknown parameter', order({ algo: { type: 'direct', clip: 1 } }), refusal('invalid_request', 'algo.clip')],
    ['an unknown algorithm', order({ algo: { type: 'magic' } }), refusal('invalid_request', 'algo.type', /twap/)],
    ['a negative size', order({ quantity: -1 }), refusal('invalid_request', 'quantity')],
    ['an unknown instrument', order({ symbol: 'NOPE' }), refusal('unknown_instrument', 'symbol', /NOPE/)],
  ])('%s is refused, and leaves no order', async (_, text, expected) => {
    expect(await send('order.submit', text)).toEqual(expected);
    expect(await ask('order.get', { id: 'bad' })).toEqual(refusal('not_found', 'id'));
  });

  it.each(['pause', 'resume', 'terminate', 'history'])('%s of an unknown order is not_found', async (name) => {
    expect(await ask(`order.${name}`, { id: 'nobody' })).toEqual(refusal('not_found', 'id'));
  });

  it('a page past the limit is refused', async () => {
    expect(await ask('order.list', { limit: 501 })).toEqual(refusal('invalid_request', 'limit'));
    expect(await ask('order.history', { id: 'life', limit: 201 })).toEqual(refusal('invalid_request', 'limit'));
  });

  it.each(['_TRANCHE.journal.orders-0', '$KV.TRANCHE_ORDERS.forged', 'tranche.events.order.forged'])(
    'a request whose reply subject is %s is dropped',
    async (reply) => {
      const written = collect(reply);
      nats.publish('tranche.order.submit', JSON.stringify(taking('forged')), { reply });
      nats.publish('tranche.order.get', '{}', { reply });
      expect(await ask('order.get', { id: 'forged' })).toEqual(refusal('not_found', 'id'));
      await nats.flush();
      expect(written.filter((message) => 'ok' in message)).toEqual([]);
    },
  );
});

describe('reading', () => {
  const ids = Array.from({ length: 24 }, (_, index) => `page-${String(index).padStart(2, '0')}`);
  const finished = ids.filter((_, index) => index % 3 === 0);
  const live = ids.filter((id) => !finished.includes(id));
  const entryOf = async (id: string) =>
    (await (await nats.jetstream({ timeout: 60_000 }).views.kv('TRANCHE_ORDERS', { bindOnly: true })).get(id))?.json();

  beforeAll(async () => {
    for (const id of ids) {
      const fields = { batchId: 'paged', ...(id === 'page-01' && { ...DOTTED_MARKET, portfolio: 'odd' }) };
      await ask('order.submit', finished.includes(id) ? taking(id, fields) : resting(id, fields));
    }
    for (const id of finished) await eventually(async () => expect((await entryOf(id)).state.value).toBe('Placed'));
    await ask('order.pause', { id: 'page-02' });
  });

  it.each([
    [{}, ids],
    [{ live: true }, live],
    [{ state: 'placed' }, finished],
    [{ state: 'Pause' }, ['page-02']],
    [{ symbol: 'BRK.B' }, ['page-01']],
    [{ portfolio: 'odd' }, ['page-01']],
    [{ venue: 'elsewhere' }, []],
  ])('pages through the orders that match %j', async (filter, expected) => {
    const found = [];
    let after;
    do {
      const page = await ask('order.list', { batchId: 'paged', limit: 5, after, ...filter });
      expect(page.orders.length).toBeLessThanOrEqual(5);
      found.push(...page.orders.map((order) => order.id));
      after = page.next;
    } while (after !== undefined);
    expect(found).toEqual(expected);
  });

  it('pages back through a history', async () => {
    const id = 'long-story';
    await ask('order.submit', resting(id, { startTime: '2026-03-02T15:59:00Z' }));
    const commands = Array.from({ length: 10 }, (_, index) => (index % 2 === 0 ? 'pause' : 'resume'));
    for (const name of commands) await ask(`order.${name}`, { id });
    const pages = [];
    do pages.unshift(await ask('order.history', { id, limit: 3, earlier: pages[0]?.earlier }));
    while (pages[0].earlier !== undefined);
    expect(pages.length).toBeGreaterThan(3);
    expect(pages.flatMap((page) => page.steps).map((step) => step.input.type)).toEqual([
      'submit',
      'grant',
      ...commands,
    ]);
  });

  it("keeps each order in a key-value entry with the chart's state and context", async () => {
    expect(await entryOf('page-00')).toMatchObject({
      version: 1,
      position: expect.any(Number),
      state: { value: 'Placed', context: { request: { id: 'page-00' }, filled: { open: { filledQuantity: '100' } } } },
    });
    await eventually(async () => expect((await entryOf('page-02')).state.value).toBe('Pause'));
  });
});

describe('events', () => {
  it('tell of an order, its child and its fill', async () => {
    const [orders, children, fills] = ['order', 'child', 'fill'].map((type) => collect(`tranche.events.${type}.told`));
    await ask('order.submit', taking('told'));
    await eventually(() => {
      expect(orders.at(-1)).toMatchObject({ type: 'order', order: { state: 'Placed', averagePrice: '10.02' } });
      expect(children.map(({ child }) => child.status)).toEqual(['working', 'filled']);
      expect(fills).toMatchObject([{ type: 'fill', childId: 'told_1', price: '10.02', quantity: '100' }]);
    });
  });

  it('carry books under an encoded symbol', async () => {
    const books = collect('tranche.events.book.sim.BRK%2EB');
    await eventually(() => expect(books[0]).toMatchObject({ ...DOTTED_MARKET, bids: [['10', '1000000']] }));
  });

  it('raise an alert when a portfolio passes its daily loss', async () => {
    const alerts = collect('tranche.events.alert');
    await ask('risk.limits', { portfolio: 'losing', limits: { maxDailyLoss: '0.5' } });
    await ask('order.submit', taking('loss', { portfolio: 'losing' }));
    await eventually(() =>
      expect(alerts).toContainEqual(expect.objectContaining({ type: 'alert', portfolio: 'losing' })),
    );
  });
});

describe('a system that cannot serve', () => {
  it('answers unavailable while no node runs the orders, and overloaded when the store is full', async () => {
    const servers = await startServers();
    onTestFinished(() => servers.stop());
    const node = await startService([
      'node',
      '--servers',
      servers.urls[0],
      '--roles',
      'venue',
      '--storage-limit',
      '0.0001MB',
    ]);
    onTestFinished(() => node.stop('SIGKILL'));
    const connection = await connect({ servers: servers.urls });
    onTestFinished(() => connection.close());
    expect(await send('order.pause', '{"id":"A"}', connection)).toEqual(
      refusal('unavailable', undefined, /outcome is unknown/),
    );
    expect(await send('order.submit', JSON.stringify(taking('A')), connection)).toEqual(refusal('overloaded'));
  });

  it('names a port that is in use, and leaves its holder alone', async () => {
    const { port } = new URL(system.url);
    const store = join(system.directory, 'second');
    const { code, stderr } = await tranche(['up', '--store', store, '--port', port, '--http-port', '0']);
    expect([code, stderr]).toEqual([2, expect.stringMatching(new RegExp(`${port}.* in use`))]);
    expect((await ask('status')).ok).toBe(true);
  });

  it('refuses an old server, and names the version that it needs', async () => {
    const info = {
      server_id: 'old',
      version: '2.9.10',
      proto: 1,
      headers: true,
      jetstream: true,
      max_payload: 2 ** 20,
    };
    const server = createServer((socket: Socket) => {
      socket.on('error', () => undefined).write(`INFO ${JSON.stringify(info)}\r\n`);
      socket.on('data', (data) => data.includes('PING') && socket.write('PONG\r\n'));
    }).listen(0, '127.0.0.1');
    onTestFinished(() => void server.close());
    await once(server, 'listening');
    const { code, stderr } = await tranche([
      'node',
      '--servers',
      `127.0.0.1:${(server.address() as AddressInfo).port}`,
    ]);
    expect([code, stderr]).toEqual([2, expect.stringMatching(/2\.9\.10.*needs 2\.11/)]);
  });
});
