import { once } from 'node:events';
import { mkdtemp, rm } from 'node:fs/promises';
import { get } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { ANY_PORTS, startService, tranche } from '../support/processes';
import { resting, writeFlatMarket } from '../support/running-system';

const [TRADER, VIEWER] = ['t', 'v'].map((letter) => letter.repeat(24));
const UPGRADE = {
  connection: 'upgrade',
  upgrade: 'websocket',
  'sec-websocket-version': '13',
  'sec-websocket-key': Buffer.alloc(16).toString('base64'),
};
let folder, up;

beforeAll(async () => {
  folder = await mkdtemp(join(tmpdir(), 'tranche-console-'));
  const env = { TRANCHE_CONSOLE_TRADERS: `desk:${TRADER}`, TRANCHE_CONSOLE_VIEWERS: `audit:${VIEWER}` };
  const flags = ['--store', join(folder, 'store'), ...ANY_PORTS];
  up = await startService(['up', await writeFlatMarket(folder), ...flags], { env });
});
afterAll(async () => {
  await up?.stop();
  await rm(folder, { recursive: true });
});

async function statusOf(path, headers = {}) {
  const request = get(up.httpUrl + path, { headers, agent: false });
  const [response] = await Promise.race([once(request, 'response'), once(request, 'upgrade')]);
  response.socket.destroy();
  return response.statusCode;
}

async function post(operation, token, body, headers = {}) {
  const response = await fetch(`${up.httpUrl}/api/${operation}`, {
    method: 'POST',
    headers: { 'content-type': 'application/json', authorization: `Bearer ${token}`, ...headers },
    body: typeof body === 'string' ? body : JSON.stringify(body),
  });
  return { status: response.status, ...(await response.json()) };
}

test('refuses a foreign host or origin, but not to probes', async () => {
  const host = 'other.example';
  expect([await statusOf('/'), await statusOf('/', { host })]).toEqual([200, 403]);
  for (const probe of ['/healthz', '/readyz', '/metrics']) expect(await statusOf(probe, { host })).toBe(200);
  expect((await post('order.submit', TRADER, resting('forged'), { origin: `http://${host}` })).status).toBe(403);
  expect((await post('order.get', TRADER, { id: 'forged' })).error.code).toBe('not_found');
  expect((await fetch(up.httpUrl)).headers.get('content-security-policy')).toMatch(/^default-src 'none'/);
});

test('opens the stream only with a token, and from its own page', async () => {
  const signed = { ...UPGRADE, 'sec-websocket-protocol': `tranche, ${VIEWER}` };
  expect(await statusOf('/api/stream', signed)).toBe(101);
  expect(await statusOf('/api/stream', UPGRADE)).toBe(401);
  expect(await statusOf('/api/stream', { ...signed, origin: 'http://other.example' })).toBe(403);
});

test('lets a viewer only read, and records a trader under the name of the login', async () => {
  expect((await post('status', 'x'.repeat(24), {})).status).toBe(401);
  for (const name of ['order.submit', 'order.terminate', 'risk.kill', 'risk.limits', 'limits.set', 'alerts.ack'])
    expect((await post(name, VIEWER, {})).status).toBe(403);
  await post('order.submit', TRADER, resting('mine', { operator: 'someone else' }));
  const { problems } = await post('order.pause', TRADER, { ids: ['mine', 'missing'], operator: 'someone else' });
  expect(problems).toMatchObject([null, { code: 'not_found' }]);
  const { order } = await post('order.get', VIEWER, { id: 'mine' });
  expect(order).toMatchObject({ state: 'Pause', operator: 'desk', lastCommand: { operator: 'desk' } });
});

test('gives only the steps since an earlier reply', async () => {
  await post('order.submit', TRADER, resting('followed'));
  const first = await post('order.history', VIEWER, { id: 'followed' });
  await post('order.pause', TRADER, { id: 'followed' });
  const { steps } = await post('order.history', VIEWER, { id: 'followed', since: first.latest });
  const all = (await post('order.history', VIEWER, { id: 'followed' })).steps;
  expect(steps.map(({ input }) => input.type)).toContain('pause');
  expect([...first.steps, ...steps]).toEqual(all.slice(0, first.steps.length + steps.length));
});

test('answers a bad request with its cause', async () => {
  for (const name of ['monitor.quotes', 'constructor']) expect((await post(name, TRADER, {})).status).toBe(404);
  expect(await post('order.pause', TRADER, '{')).toMatchObject({ status: 400, error: { code: 'invalid_request' } });
  expect((await post('order.pause', TRADER, { id: 'x'.repeat(20_000) })).status).toBe(413);
  expect((await post('order.pause', TRADER, { ids: 'all' })).error.field).toBe('ids');
  expect((await post('console.preview', VIEWER, resting('a', { symbol: 'NONE' }))).error.field).toBe('symbol');
});

test('tranche inspect names what a folder lacks, and tranche chart prints Mermaid', async () => {
  const empty = await tranche(['inspect', folder, '--http-port', '0']);
  expect(empty).toMatchObject({ code: 2, stderr: expect.stringContaining('cannot read orders.json') });
  expect((await tranche(['chart'])).stdout).toMatch(/^stateDiagram-v2\n[^]*Placing --> Placed: \[isDone\]/);
});
