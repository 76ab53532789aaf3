import { describe, expect, test } from 'vitest';
import { MISHAPS } from './mishaps';
import { huntMutant } from './mutant';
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

describe('the simulator catches the removal of', () => {
  test('the fence', async () => {
    const finding = await huntMutant(
      [
        [
          'libs/runtime/src/shard/writer.ts',
          'life.ports.journal.append(life.shard, record, expected)',
          'life.ports.journal.end(life.shard).then((end) => life.ports.journal.append(life.shard, { ...record, after: end.lastRecord }, end.expected))',
        ],
      ],
      { faults: 'all', rules: ['executed twice', 'overfill', 'command', 'fill count'] },
    );
    expect(finding).toBeDefined();
  });

  test("the outbox's repeats", async () => {
    const finding = await huntMutant([['libs/runtime/src/shard/courier.ts', 'this.unsent.push(posted);', '']], {
      faults: 'all',
      rules: ['fill count', 'positions', 'stuck'],
    });
    expect(finding).toBeDefined();
  });

  test("the outbox's recovery", async () => {
    const finding = await huntMutant(
      [
        [
          'libs/runtime/src/shard/recorder.ts',
          'for (const [slot, letter] of image.outbox) this.courier.add(resident, slot, letter);',
          '',
        ],
      ],
      { faults: 'all', rules: ['fill count', 'positions', 'stuck'] },
    );
    expect(finding).toBeDefined();
  });

  test("the venue's repeat check", async () => {
    const finding = await huntMutant(
      [['libs/matching/src/simulated-venue.ts', 'if (!this.ledger.knows(id)) this.admit', 'this.admit']],
      {
        faults: 'all',
        rules: ['executed twice'],
      },
    );
    expect(finding).toBeDefined();
  });
});
