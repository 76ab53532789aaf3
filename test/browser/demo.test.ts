import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { CHROMIUM, launchBrowser } from '../support/browser';
import { tranche } from '../support/processes';
import { scratchFolder } from '../support/scratch';
import { serviceForTest, upForTest } from '../support/test-cluster';
import { connected, eventually, litState, openConsole, shows } from './desk';

const TOKEN = 'a-token-for-this-test-only';

describe.skipIf(!CHROMIUM)('the demo', () => {
  let browser;
  beforeAll(async () => void (browser = await launchBrowser()));
  afterAll(() => browser?.close());

  test('asks for a token, and shows a viewer something on every page but no command', async () => {
    const env = { TRANCHE_CONSOLE_VIEWERS: `audit:${TOKEN}` };
    const up = await upForTest(['--demo', '--store', await scratchFolder()], { env });
    const page = await openConsole(browser, up.httpUrl);
    await page.getByLabel('Login token').fill('wrong');
    await page.keyboard.press('Enter');
    await page.getByText('does not accept').waitFor();
    await page.getByLabel('Login token').fill(TOKEN);
    await page.keyboard.press('Enter');
    await connected(page);
    const expected = [
      ['1', 'Parent orders', 'abc-basis'],
      ['2', 'NBBO', 'XYZ-PERP'],
      ['3', 'Signals', 'lean'],
      ['4', 'Alerts', 'The best bid'],
      ['4', 'Sectors', 'Energy'],
      ['5', 'Positions', 'growth'],
      ['6', 'Shards', 'Answering'],
    ];
    for (const [key, table, text] of expected) {
      await page.keyboard.press(key);
      await shows(page, table, text);
      expect(await page.getByRole('button', { name: /New order|Terminate|Kill|Edit|Acknowledge/ }).count()).toBe(0);
    }
  });

  test('opens as a backtest in the same inspector', async () => {
    const out = await scratchFolder();
    await tranche(['backtest', 'examples/demo/scenario.yaml', '--out', out]);
    // As it would come out of a checkout on Windows.
    const history = join(out, 'history.jsonl');
    await writeFile(history, `\uFEFF${(await readFile(history, 'utf8')).replaceAll('\n', '\r\n')}`);
    const page = await openConsole(browser, (await serviceForTest(['inspect', out, '--http-port', '0'])).httpUrl);
    await page.getByText('klm-hedge-twap').click();
    await eventually(() => litState(page)).toBe('Placed');
    await page.getByText('Schedule').waitFor();
    await page.keyboard.press('Home');
    await page.keyboard.press(']');
    await page.keyboard.press(']');
    await eventually(() => litState(page)).toBe('Pause');
    await shows(page, 'Steps', 'Pause by desk');

    // Its history has several pages.
    await page.keyboard.press('Escape');
    await page.getByText('abc-basis').click();
    await page.getByRole('button', { name: 'Fills' }).click();
    const fills = (await readFile(join(out, 'fills.csv'), 'utf8')).match(/,abc-basis,/g)!.length;
    expect(await page.getByRole('grid', { name: 'Fills' }).getAttribute('aria-rowcount')).toBe(String(fills + 1));

    await writeFile(history, (await readFile(history)).subarray(0, 40));
    const cut = await tranche(['inspect', out, '--http-port', '0']);
    expect(cut).toMatchObject({ code: 2, stderr: expect.stringMatching(/history.jsonl .*not a whole step/) });
  });
});
