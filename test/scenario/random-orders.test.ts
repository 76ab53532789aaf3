import { expect, test } from 'vitest';
import { missedFindings, type Patch } from '../simulation/mutant';
import { ALGORITHMS } from '../simulation/random-orders';
import { runSeeds } from '../simulation/run-seeds';

test('random orders keep every rule while reports are repeated, reordered, late or lost', async () => {
  const { findings, tally } = await runSeeds(50, { faults: 'messages' });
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

test.each<[string, Patch, RegExp]>([
  [
    'a replacement that is sent before the cancel is confirmed',
    [
      'libs/orders/src/algorithms/iceberg.ts',
      'desk.children.length === 0',
      'desk.children.every((it) => it.cancelling)',
    ],
    /^early replacement: \w+ went out before the close/,
  ],
  [
    'the overfill that follows when a cancel request frees the quantity',
    [
      'libs/orders/src/children.ts',
      /export function cancelChildren\([^]*?\n {2}}\);/,
      '$& turn.order.children = turn.order.children.filter((child) => !child.cancelling);',
    ],
    /^overfill: .* filled or working/,
  ],
  [
    'a fill that is counted twice',
    ['libs/orders/src/booking.ts', 'child.filled ?? NO_FILLS', 'NO_FILLS'],
    /^fill count: \w+ counts/,
  ],
])('the auditor catches %s', async (_, patch, finding) => {
  expect(await missedFindings('messages', [patch], [finding])).toEqual([]);
});
