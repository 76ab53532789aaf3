import { expect, test } from 'vitest';
import { checkpointKey, Lifetime, memoryPorts, Shard, VirtualClock, type ActorKind, type Outlet } from '..';

const echo: ActorKind = {
  name: 'echo',
  storage: 'checkpoint',
  abridge: () => 'short',
  restore: () => ({ deadline: Infinity, finished: false, receive: (it, step) => step.emit(it), wake() {}, fail() {} }),
};

test('what an outlet has not taken holds the checkpoint back, and reaches it from the next owner', async () => {
  const clock = new VirtualClock();
  const ports = memoryPorts(clock);
  const inputs = new Set<unknown>();
  const delivered: unknown[] = [];
  let isDown = true;
  const outlet: Outlet = {
    purpose: 'deliver',
    pick: (steps) => steps.flatMap(({ events }) => events ?? []),
    deliver: async (items) => void (isDown ? await Promise.reject(new Error('down')) : delivered.push(...items)),
  };
  const open = () =>
    Shard.open(new Lifetime('only', ports, expect.unreachable), {
      owner: 'test',
      kinds: [echo],
      shardOf: () => 'only',
      checkpointSteps: 2,
      outlets: [outlet],
      onStored: ({ steps }) => steps.forEach(({ input }) => inputs.add(input)),
    });
  const first = await open();
  const sent = [1, 2, 3, 4, 5, 6];
  for (const number of sent) {
    first.notify('echo/a', number);
    await clock.runFor(10);
  }
  first.abandon();
  isDown = false;
  const second = await open();
  await clock.runFor(10);
  expect(delivered).toEqual(sent);

  second.notify('echo/a', 7);
  await clock.runFor(10);
  expect(await ports.control.get(checkpointKey('only'))).toMatchObject({ value: { position: 8 } });
  expect([...inputs]).toEqual(['short']);
});
