import { EventEmitter } from 'node:events';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { MAX_FINISHED } from './order-board';
import { DROP_AFTER_MS, MAX_BROWSERS, OrderStream } from './order-stream';

vi.mock('node:timers/promises', () => ({
  setTimeout: (ms, _value, { signal }) =>
    new Promise((resolve) => {
      setTimeout(resolve, ms);
      signal.addEventListener('abort', resolve);
    }),
}));
beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

const pass = (ms = 100) => vi.advanceTimersByTimeAsync(ms);
const order = (id, state = 'Placing', childCount = 0) => ({
  id,
  state,
  childCount,
  settled: state === 'Placed',
  algo: { type: 'twap' },
  tca: {},
});

/** A store whose reads take 10 ms, and answer with what it held when they began. */
function openStream(...initial) {
  const stored = new Map(initial.map((it) => [it.id, it]));
  const feed = { listener: undefined, isDown: false };
  const slowly = (reply) => new Promise((resolve) => setTimeout(resolve, 10, feed.isDown ? { ok: false } : reply));
  const stream = new OrderStream(
    {
      list: ({ live }) => slowly({ ok: true, orders: [...stored.values()].filter((it) => !live || !it.settled) }),
      get: (id) => slowly({ ok: true, order: stored.get(id) }),
      subscribe(onOrder, onGap) {
        feed.listener = { onOrder, onGap };
        return () => (feed.listener = undefined);
      },
    },
    () => 0,
  );
  function connect({ answers = true } = {}) {
    const browser = Object.assign(new EventEmitter(), {
      answers,
      bufferedAmount: 0,
      frames: [],
      rows: new Map(),
      close: vi.fn(),
      terminate: vi.fn(),
      send(text) {
        const frame = JSON.parse(text);
        browser.frames.push(frame);
        for (const row of frame.rows) browser.rows.set(row.id, row);
        for (const id of frame.removed) browser.rows.delete(id);
        if (browser.answers) setTimeout(() => browser.emit('message'));
      },
    });
    stream.add(browser);
    return browser;
  }
  const announce = (view) => feed.listener.onOrder(view.id, () => view);
  const change = (view) => stored.set(view.id, view) && announce(view);
  return { stored, feed, connect, announce, change };
}

test('keeps an event that overtook a read, and an end that an old event follows', async () => {
  const { connect, change, announce } = openStream(order('a'), order('b', 'Placed'));
  const browser = connect();
  await pass(15);
  change(order('a', 'Pause'));
  await pass();
  announce(order('b'));
  await pass();
  expect([...browser.rows.values()].map(({ state }) => state)).toEqual(['Pause', 'Placed']);
});

test('finds changes whose events were lost', async () => {
  const { connect, stored } = openStream(order('a'), order('b'));
  const browser = connect();
  await pass();
  stored.set('a', order('a', 'Pause')).set('b', order('b', 'Placed'));
  await pass(5_100);
  expect([...browser.rows.values()].map(({ state }) => state)).toEqual(['Pause', 'Placed']);
});

test('says so while the store is out of reach, and then sends orders that came and went meanwhile', async () => {
  const { connect, stored, feed } = openStream();
  const browser = connect();
  await pass();
  feed.isDown = true;
  feed.listener.onGap();
  stored.set('brief', order('brief', 'Placed'));
  await pass(2_000);
  expect(browser.frames.at(-1).health).toBe('stale');
  feed.isDown = false;
  await pass(1_000);
  expect([browser.frames.at(-1).health, ...browser.rows.keys()]).toEqual(['live', 'brief']);
});

test('is live only once a browser has every order, and sends changes ahead of the rest', async () => {
  const { connect, change } = openStream(...Array.from({ length: 3_500 }, (_, index) => order(`o${index}`)));
  connect();
  await pass(500);
  const late = connect();
  change(order('o3499', 'Pause'));
  await pass(200);
  expect(late.frames.map(({ health }) => health)).toEqual(['loading', 'loading', 'loading', 'live']);
  expect(late.frames[1].rows[0]).toMatchObject({ id: 'o3499', state: 'Pause' });
  expect(late.rows.size).toBe(3_500);
});

test('merges the changes that a slow browser has not taken, and drops one that stays silent', async () => {
  const { connect, change } = openStream(order('a'));
  const [quick, slow, frozen] = [connect(), connect({ answers: false }), connect({ answers: false })];
  for (let count = 1; count <= 50; count++) {
    change(order('a', 'Placing', count));
    await pass();
  }
  expect([quick.rows.get('a').childCount, slow.frames.length]).toEqual([50, 2]);
  slow.answers = true;
  slow.emit('message');
  await pass();
  expect(slow.frames[2].rows).toMatchObject([{ childCount: 50 }]);
  await pass(DROP_AFTER_MS);
  expect([quick, slow, frozen].map(({ terminate }) => terminate.mock.calls.length)).toEqual([0, 0, 1]);
});

test('listens only while a browser is connected, and to a bounded number of them', async () => {
  const { connect, feed } = openStream();
  expect(feed.listener).toBeUndefined();
  const browsers = Array.from({ length: MAX_BROWSERS }, () => connect());
  expect(connect().close).toHaveBeenCalled();
  await pass();
  expect(feed.listener).toBeDefined();
  for (const browser of browsers) browser.emit('close');
  expect(feed.listener).toBeUndefined();
});

test('lets the oldest finished order make room, and never a live one', async () => {
  const { connect, change } = openStream(order('live'));
  const browser = connect();
  await pass();
  for (let index = 0; index <= MAX_FINISHED; index++) change(order(`o${index}`, 'Placed'));
  await pass(1_000);
  expect([browser.rows.size, browser.rows.has('live'), browser.rows.has('o0')]).toEqual([
    MAX_FINISHED + 1,
    true,
    false,
  ]);
  expect(browser.frames.at(-1).isPartial).toBe(true);
});

test('passes over a message that is no order', async () => {
  const { connect, feed, change } = openStream(order('a'));
  const browser = connect();
  await pass();
  feed.listener.onOrder('text', () => JSON.parse('hello'));
  feed.listener.onOrder('other', () => undefined);
  change(order('a', 'Pause'));
  await pass();
  expect([...browser.rows.values()]).toMatchObject([{ id: 'a', state: 'Pause' }]);
});
