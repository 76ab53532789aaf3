import { describe, expect, test } from 'vitest';
import { huntMutant } from '../simulation/mutant';
import { ALGORITHMS } from '../simulation/random-orders';
import { runSeeds } from '../simulation/run-seeds';

const CHILDREN = 'libs/orders/src/children.ts';

test('random orders keep every rule while reports are repeated, reordered, late or lost', async () => {
  const { findings, tally } = await runSeeds(60, { faults: 'messages' });
  expect(findings).toEqual([]);
  expect(Object.keys(tally)).toEqual(
    expect.arrayContaining([
      ...ALGORITHMS.map((type) => `fills of ${type}`),
      ...['pause', 'resume', 'terminate', 'amend'].map((command) => `order.${command} ok`),
      ...['Placed', 'TimedOut', 'Terminate', 'refused'].map((state) => `orders ${state}`),
      ...['lost', 'repeated', 'late'].map((fault) => `fault: ${fault}`),
      'alerts of repeated_rejects',
    ]),
  );
});

describe('the auditor catches', () => {
  test('a replacement that is sent before the cancel is confirmed', async () => {
    const finding = await huntMutant(
      [
        [
          'libs/orders/src/algorithms/iceberg.ts',
          'desk.children.length === 0',
          'desk.children.every((child) => child.cancelling)',
        ],
      ],
      { faults: 'messages', rules: ['early replacement'] },
    );
    expect(finding?.message).toMatch(/went out before the close of \w+ was confirmed/);
  });

  test('the overfill that follows when a cancel request frees the quantity', async () => {
    const finding = await huntMutant(
      [
        [
          CHILDREN,
          /export function cancelChildren\([^]*?\n {2}}\);/,
          '$& turn.order.children = turn.order.children.filter((child) => !child.cancelling);',
        ],
      ],
      { faults: 'messages', rules: ['overfill'] },
    );
    expect(finding?.message).toMatch(/filled or working/);
  });

  test('a fill that is counted twice', async () => {
    const finding = await huntMutant([[CHILDREN, 'child.filled ?? NO_FILLS', 'NO_FILLS']], {
      faults: 'messages',
      rules: ['fill count'],
    });
    expect(finding?.message).toMatch(/counts [\d.]+ as its \w+ quantity/);
  });
});
