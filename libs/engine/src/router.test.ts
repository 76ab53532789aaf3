import { memoryPorts, VirtualClock } from '@tranche/runtime';
import { expect, test } from 'vitest';
import { shardRouter } from './router';
import { callTopic } from './shard-calls';

function route() {
  const clock = new VirtualClock();
  const ports = memoryPorts(clock);
  const table = { owner: 'old' };
  const call = shardRouter(ports, { ownerOf: () => table.owner });
  const serve = (node, answer) => {
    const calls = [];
    ports.bus.subscribe(callTopic(node, 's'), (message, respond) => calls.push(message) && answer && respond(answer));
    return calls;
  };
  return { clock, table, serve, call: () => call('s', { type: 'status' }) };
}

test('a call follows its shard to the next owner, and runs once', async () => {
  const { clock, table, serve, call } = route();
  serve('old', { kind: 'moved' });
  const calls = serve('new', { kind: 'answered', body: 7 });
  const outcome = call();
  await clock.runFor(1_000);
  table.owner = 'new';
  await clock.runFor(1_000);
  expect([await outcome, calls.length]).toEqual([{ kind: 'answered', body: 7 }, 1]);
});

test('a call that may have been run is not sent again', async () => {
  const { clock, serve, call } = route();
  const calls = serve('old', undefined);
  const outcome = call();
  await clock.runFor(10_000);
  expect([(await outcome).kind, calls.length]).toEqual(['unknown', 1]);
});

test('only so many calls wait for a shard that has no owner', async () => {
  const { clock, table, call } = route();
  table.owner = undefined;
  const outcomes = Promise.all(Array.from({ length: 2_500 }, call));
  await clock.runFor(10_000);
  expect((await outcomes).filter(({ kind }) => kind === 'overloaded')).toHaveLength(500);
});
