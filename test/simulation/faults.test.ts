import { expect, test } from 'vitest';
import { MISHAPS } from './mishaps';
import { missedFindings, type Patch } from './mutant';
import { runSeeds } from './run-seeds';
import { simulate } from './simulate';
import { NO_FAULTS } from './world';

test('a cluster loses nothing under every kind of fault, and comes to rest once it has healed', async () => {
  const { findings, tally } = await runSeeds(60, { faults: 'all' });
  expect(findings).toEqual([]);
  const faults = [...Object.keys(MISHAPS), ...Object.keys(NO_FAULTS)].map((name) => `fault: ${name}`);
  expect(Object.keys(tally)).toEqual(expect.arrayContaining([...faults, 'checkpoint records', 'risk.kill ok']));
});

test('a seed replays its run exactly', async () => {
  const [first, second] = [await simulate(7, { faults: 'all' }), await simulate(7, { faults: 'all' })];
  expect(JSON.stringify(second.evidence)).toBe(JSON.stringify(first.evidence));
});

test.each<[string, Patch, RegExp]>([
  [
    'the fence',
    [
      'libs/runtime/src/shard/writer.ts',
      'life.ports.journal.append(life.shard, record, expected)',
      `life.ports.journal.end(life.shard).then((end) =>
        life.ports.journal.append(life.shard, { ...record, after: end.lastRecord }, end.expected))`,
    ],
    /^(executed twice|overfill|command|fill count)/,
  ],
  ["the outbox's repeats", ['libs/runtime/src/shard/courier.ts', 'this.unsent.push(posted);', ''], /^stuck/],
  [
    "the outbox's recovery",
    ['libs/runtime/src/shard/recorder.ts', 'of image.outbox) this.courier.add', 'of []) this.courier.add'],
    /^stuck/,
  ],
  [
    "the venue's repeat check",
    ['libs/matching/src/simulated-venue.ts', 'if (!this.ledger.knows(id)) this.admit', 'this.admit'],
    /^executed twice/,
  ],
])('the simulator catches the removal of %s', async (_, patch, finding) => {
  expect(await missedFindings('all', [patch], [finding])).toEqual([]);
});
