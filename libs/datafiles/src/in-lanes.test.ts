import { once } from 'node:events';
import { expect, it } from 'vitest';
import { inLanes } from './in-lanes';

async function collect(results) {
  const all = [];
  for await (const result of results) all.push(result);
  return all;
}

const turns = async (count) => {
  while (count-- > 0) await new Promise(setImmediate);
};

it('gives results in the order of the items, and never lends a lane twice at once', async () => {
  const lanes = [{ users: 0 }, { users: 0 }];
  const results = inLanes([5, 1, 3, 0, 2], lanes, async (delay, lane) => {
    expect(++lane.users).toBe(1);
    await turns(delay);
    lane.users--;
    return delay;
  });
  expect(await collect(results)).toEqual([5, 1, 3, 0, 2]);
});

it("reports the first item's failure though a later one fails sooner, and stops the rest", async () => {
  const log = [];
  const jobs = [
    () => turns(3).then(() => Promise.reject(new Error('first'))),
    () => Promise.reject(new Error('second')),
    (signal) => once(signal, 'abort').then(() => turns(2).then(() => log.push('stopped'))),
    async () => log.push('started too late'),
  ];
  await expect(collect(inLanes(jobs, [1, 2, 3], (job, _, signal) => job(signal)))).rejects.toThrow('first');
  expect(log).toEqual(['stopped']);
});
