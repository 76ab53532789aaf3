import { connect } from '@nats-io/transport-node';
import { LIMITS_BUCKET } from '@tranche/contracts';
import { createBucket, createStore, jetStreamPorts, openBucket } from '@tranche/jetstream';
import { CONFLICT, NoListener, SILENT_LOG } from '@tranche/runtime';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { startServers } from '../support/servers';
import { eventually } from '../support/test-cluster';

let servers, connection, ports;

beforeAll(async () => {
  servers = await startServers();
  connection = await connect({ servers: servers.urls });
  await eventually(() => createStore(connection, 1));
  ports = await jetStreamPorts(connection, SILENT_LOG, 30_000);
});

afterAll(async () => {
  await connection?.close();
  await servers?.stop();
});

const record = (after, text = '') => ({
  version: 1,
  after,
  steps: [{ actor: 'a/b', time: 1, previous: 0, state: text }],
});

async function readAll(shard, after, through) {
  const all = [];
  for await (const stored of ports.journal.read(shard, after, through)) all.push(stored);
  return all;
}

test('an append needs the last position of its own shard, whatever other shards write', async () => {
  const { journal } = ports;
  const first = await journal.append('one', record(0), 0);
  await journal.append('two', record(0), 0);
  expect(await journal.append('one', record(0), 0)).toBe(CONFLICT);
  const second = await journal.append('one', record(first), first);
  expect(await journal.end('one')).toEqual({ lastRecord: second, expected: second });
  expect((await readAll('one', 0, second)).map(({ position }) => position)).toEqual([first, second]);
  expect(await journal.readAt('two', first)).toBeUndefined();
});

test('a record larger than a message comes back whole, even where a piece ends inside a character', async () => {
  const large = record(0, '€'.repeat(900_000));
  const position = await ports.journal.append('large', large, 0);
  expect(await ports.journal.readAt('large', position)).toEqual(large);
  expect(await readAll('large', 0, position)).toEqual([{ position, record: large }]);
});

test('the pieces of a write that never finished count for nothing, and still fence', async () => {
  const { journal } = ports;
  const first = await journal.append('torn', record(0), 0);
  let requests = 0;
  const request = (...args) => (requests++ < 2 ? connection.request(...args) : Promise.reject(new Error('killed')));
  const dying = await jetStreamPorts(Object.assign(Object.create(connection), { request }), SILENT_LOG, 30_000);
  await expect(dying.journal.append('torn', record(first, 'x'.repeat(3e6)), first)).rejects.toThrow('killed');

  const { lastRecord, expected } = await journal.end('torn');
  expect(lastRecord).toBe(first);
  expect(await journal.append('torn', record(first), first)).toBe(CONFLICT);
  const next = await journal.append('torn', record(first), expected);
  expect((await readAll('torn', 0, next)).map(({ position }) => position)).toEqual([first, next]);
});

test('entries are written by compare-and-set', async () => {
  const { entries } = ports;
  const revision = await entries.put('A-1', { n: 1 }, 0);
  expect(await entries.put('A-1', { n: 2 }, 0)).toBe(CONFLICT);
  await entries.put('A-1', { n: 3 }, revision);
  expect(await entries.put('A-1', { n: 4 }, revision)).toBe(CONFLICT);
  expect([(await entries.get('A-1')).value, await entries.get('B'), await entries.keys()]).toEqual([
    { n: 3 },
    undefined,
    ['A-1'],
  ]);
});

test('many entries are read at once, each in its place, and a store that is away is an error', async () => {
  const bucket = await openBucket(connection, LIMITS_BUCKET);
  const revisions = [await bucket.put('one', { text: 'ü€' }, 0), await bucket.put('two', null, 0)];
  expect(await bucket.getAll(['two', 'none', 'one', 'two'])).toEqual([
    { value: null, revision: revisions[1] },
    undefined,
    { value: { text: 'ü€' }, revision: revisions[0] },
    { value: null, revision: revisions[1] },
  ]);
  await expect((await openBucket(connection, 'MISSING')).getAll(['one'])).rejects.toThrow('stream not found');
});

test('keys come in order and in pages, with every earlier write, and a few new ones do not read the bucket again', async () => {
  const { control } = ports;
  const keys = Array.from({ length: 400 }, (_, index) => `K${index}`);
  await Promise.all(keys.map((key) => control.put(key, 0, 0)));
  expect(await control.keys()).toEqual(keys.toSorted());

  expect([await control.keys('K1', 2), await control.keys('K98x', 2)]).toEqual([['K10', 'K100'], ['K99']]);

  const { inMsgs: before } = connection.stats();
  await control.put('K1x', 1, await control.put('K1x', 0, 0));
  const [earlier] = await Promise.all([control.keys(), control.put('A', 0, 0)]);
  expect(earlier).toContain('K1x');
  expect(await control.keys()).toEqual([...keys, 'K1x', 'A'].sort());
  expect(connection.stats().inMsgs - before).toBeLessThan(100);

  await Promise.all(keys.map((key) => control.put(`${key}y`, 0, 0)));
  expect(await control.keys()).toHaveLength(802);
});

test('no key is missed that is written again while the keys are being read', async () => {
  await createBucket(connection, 'REWRITTEN', 1);
  const bucket = await openBucket(connection, 'REWRITTEN', 30_000);
  const keys = Array.from({ length: 3_000 }, (_, index) => `K${index}`);
  const revisions = await Promise.all(keys.map((key) => bucket.put(key, 0, 0)));
  const reading = bucket.keys();
  for (let index = 2_900; index > 2_800; index--) await bucket.put(keys[index], 1, revisions[index]);
  expect(await reading).toEqual(keys.toSorted());
});

test('the bus carries a tape exactly, and tells a missing listener and an oversized message apart', async () => {
  const { bus } = ports;
  const tape = new Float64Array([0, 2 ** 53 - 1, NaN, 0.1]).subarray(1);
  bus.subscribe('echo', (message, respond) => respond({ ...message, tape: [...message.tape].map(String) }));
  expect(await bus.request('echo', { from: 7, tape }, 30_000)).toEqual({
    from: 7,
    tape: ['9007199254740991', 'NaN', '0.1'],
  });
  await expect(bus.request('nobody', {}, 30_000)).rejects.toThrow(NoListener);
  expect(bus.publish('nobody', 'x'.repeat(2e6))).toBe(false);
});
