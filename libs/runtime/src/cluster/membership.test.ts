import { expect, test } from 'vitest';
import { memoryPorts } from '../local/memory-ports';
import { VirtualClock } from '../local/virtual-clock';
import { sleep } from '../ports';
import { Membership } from './membership';

const shards = ['orders', 'venue'].flatMap((role) => [0, 1, 2, 3].map((index) => ({ id: `${role}-${index}`, role })));

function cluster() {
  const clock = new VirtualClock();
  const ports = memoryPorts(clock);
  const state = { storeIsDown: false, opened: 0 };
  function join(name, roles = ['orders', 'venue'], tenantOf = () => ({ drain: async () => undefined, abandon() {} })) {
    const node = { cutOff: false, latencyMs: 0 };
    const reachable =
      (call) =>
      async (...args) => {
        if (node.latencyMs > 0) await sleep(clock, node.latencyMs);
        if (node.cutOff || state.storeIsDown) throw new Error('timeout');
        return ports.control[call](...args);
      };
    const own = { ...ports, control: { get: reachable('get'), put: reachable('put') } };
    const open = async (life) => (state.opened++, tenantOf(life));
    const membership = new Membership(own, { name, roles, shards, open });
    return Object.assign(node, {
      membership,
      running: () => shards.filter(({ id }) => membership.running(id)).map(({ id }) => id),
    });
  }
  return { clock, state, join };
}

test('shards spread over the nodes that have their role, each on one node', async () => {
  const { clock, join } = cluster();
  const first = join('a');
  await clock.runFor(1_000);
  expect(first.running()).toHaveLength(8);
  const nodes = [first, join('b'), join('c', ['venue'])];
  await clock.runFor(2_000);
  const counts = (role) => nodes.map((node) => node.running().filter((id) => id.startsWith(role)).length);
  expect(counts('orders')).toEqual([2, 2, 0]);
  expect(counts('venue').sort()).toEqual([1, 1, 2]);
  expect(new Set(nodes.flatMap((node) => node.running())).size).toBe(8);
});

test('a silent node loses its shards after its lease, and gives them up when it hears of that', async () => {
  const { clock, join } = cluster();
  const [survivor, silent] = [join('a'), join('b')];
  await clock.runFor(2_000);
  silent.cutOff = true;
  await clock.runFor(1_000);
  expect(survivor.running()).toHaveLength(4);
  await clock.runFor(1_250);
  expect([survivor.running().length, silent.membership.isReady]).toEqual([8, false]);
  silent.cutOff = false;
  await clock.runFor(2_000);
  expect([...survivor.running(), ...silent.running()].sort()).toEqual(shards.map(({ id }) => id));
});

test('an election in the store moves no shard', async () => {
  const { clock, state, join } = cluster();
  const nodes = [join('a'), join('b')];
  await clock.runFor(2_000);
  const { opened } = state;
  state.storeIsDown = true;
  await clock.runFor(9_000);
  state.storeIsDown = false;
  await clock.runFor(3_000);
  expect([state.opened, ...nodes.map((node) => node.running().length)]).toEqual([opened, 4, 4]);
});

test('a node that leaves hands over without waiting for a lease to end', async () => {
  const { clock, join } = cluster();
  const [staying, leaving] = [join('a'), join('b')];
  await clock.runFor(2_000);
  void leaving.membership.leave();
  await clock.runFor(50);
  expect([staying.running().length, leaving.running().length]).toEqual([8, 0]);
});

test('a slow node that loses every race for the table keeps its shards, and takes on its share of more', async () => {
  const { clock, state, join } = cluster();
  const [, dying, slow] = [join('a'), join('b'), join('c')];
  await clock.runFor(3_000);
  const { opened } = state;
  slow.latencyMs = 300;
  await clock.runFor(20_000);
  expect([state.opened, slow.membership.isReady]).toEqual([opened, true]);
  dying.cutOff = true;
  await clock.runFor(3_000);
  expect(slow.running()).toHaveLength(4);
});

/** Like a shard, it has drained once its last write is answered, or once it is abandoned. */
const tenantThat = (write) => (life) => {
  let abandon;
  const abandoned = new Promise((resolve) => (abandon = resolve));
  return { abandon, drain: () => Promise.race([write(life), abandoned]) };
};

test('a shard that fails while it is handed over goes on at once on its next node', async () => {
  const { clock, join } = cluster();
  const fenced = (life) => new Promise(() => life.ports.clock.after(1, () => life.fail(new Error('fenced'))));
  const first = join('a', undefined, tenantThat(fenced));
  await clock.runFor(1_000);
  const second = join('b');
  await clock.runFor(500);
  expect([first.running().length, second.running().length]).toEqual([4, 4]);
});

test('a node that leaves during a hand-over lets that shard finish too', async () => {
  const { clock, join } = cluster();
  const endedEarly = [];
  const slow = (life) => sleep(clock, 400).then(() => endedEarly.push(life.ended));
  const first = join('a', undefined, tenantThat(slow));
  await clock.runFor(1_000);
  join('b');
  await clock.runFor(100);
  void first.membership.leave();
  await clock.runFor(1_000);
  expect(endedEarly).toEqual(shards.map(() => false));
});
