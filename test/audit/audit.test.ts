import { readFile } from 'node:fs/promises';
import { fileURLToPath } from 'node:url';
import { glob } from 'tinyglobby';
import { expect, test } from 'vitest';
import { missedFindings, type Patch } from '../simulation/mutant';

const GATES = 'libs/orders/src/gates.ts';

test('the auditor imports only types from the product', async () => {
  const paths = await glob('**/*.ts', {
    cwd: fileURLToPath(new URL('.', import.meta.url)),
    ignore: '*.test.ts',
    absolute: true,
  });
  const source = (await Promise.all(paths.map((path) => readFile(path, 'utf8')))).join('\n');
  const imported = [...source.matchAll(/^import (?!type )[^;]*from '(.*)'/gm)].map(([, name]) => name!);
  expect(imported).toContain('./exact');
  expect(imported.filter((name) => !/^(node:|\.\.?\/(checks\/)?[\w-]+$)/.test(name))).toEqual([]);
});

test.each<[string, Patch[], RegExp[]]>([
  [
    'children at a bad moment, price or pace',
    [
      [GATES, /whole && time - quote.time <= .*\) return/, 'whole) return'],
      [GATES, '!calendar.isOpen(time)', 'false'],
      [GATES, 'hasBackedOff(turn, leg) && isWithinPace(turn)', 'true'],
      ['libs/orders/src/pricing.ts', 'if (limitPrice)', 'if (false)'],
      ['libs/orders/src/chart-behaviour.ts', '>= REJECTS_BEFORE_PAUSE', '>= 99'],
    ],
    [/stale book/, /market was closed/, /without backing off/, /passes the cap/, /the limit price/, /did not pause/],
  ],
  [
    'children off the grid',
    [['libs/orders/src/sizing.ts', 'roundDownTo(quantity, gridOf(instrument).lot)', 'quantity.toDecimalPlaces(2, 1)']],
    [/off the grid/],
  ],
  [
    'passed limits, an ignored kill and wrong cash',
    [
      ['libs/risk/src/portfolio/portfolio.ts', /breachOf\(this.*\);/, 'undefined;'],
      ['libs/risk/src/portfolio/position.ts', '.minus(decimalOf(position.fees))', ''],
      ['libs/risk/src/kill/guard.ts', 'return generation <', 'return false && generation <'],
    ],
    [
      /maxOrderNotional/,
      /maxPositionNotional/,
      /maxOpenNotional/,
      /could not sell/,
      /^positions/,
      /stored a kill/,
      /^kill: .* was acknowledged/,
    ],
  ],
  [
    'commands that are lost or run twice',
    [
      ['libs/orders/src/obey.ts', "if (key && wasAccepted(order, key)) return 'ok';", ''],
      ['libs/orders/src/obey.ts', "command.type === 'get'", "command.type === 'get' || command.type === 'terminate'"],
    ],
    [/again, or after a later command/, /acknowledged and is lost/],
  ],
  [
    'entries that go back or run ahead of the journal',
    [
      ['libs/runtime/src/shard/loader.ts', 'entries.put(key, stored.value,', 'entries.put(key, BARE_CLAIM,'],
      [
        'libs/runtime/src/shard/projector.ts',
        'entry, image.entryRevision',
        '{ ...entry, state: image.state }, image.entryRevision',
      ],
    ],
    [/went back/, /differs from the journal/],
  ],
])('the auditor catches %s', async (_, patches, findings) => {
  expect(await missedFindings('messages', patches, findings)).toEqual([]);
});
