import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { startNatsServer } from '@tranche/nats-server';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { connect } from '@tranche/client';
import { CHROMIUM, launchBrowser } from '../support/browser';
import { lastingPort } from '../support/ports';
import { startService } from '../support/processes';
import { resting, taking, writeFlatMarket } from '../support/running-system';
import { silentLog } from '../support/servers';
import {
  confirm,
  connected,
  eventually,
  fieldErrors,
  fillIn,
  litState,
  litTransition,
  openConsole,
  rowsOf,
  shows,
} from './desk';

describe.skipIf(!CHROMIUM)('the console of a node', () => {
  let folder, server, node, other, replay, client, browser;
  const startNode = (name, ...more) =>
    startService(['node', '--servers', server.url, '--name', name, ...more], { env: { USER: 'desk' } });

  // Two nodes, so that most orders change on another one than the browser's.
  beforeAll(async () => {
    folder = await mkdtemp(join(tmpdir(), 'tranche-console-'));
    server = await startNatsServer({ store: join(folder, 'store'), port: 0, log: silentLog });
    node = await startNode('front', '--http-port', String(await lastingPort()), '--shards', '2');
    [other, browser] = await Promise.all([startNode('back'), launchBrowser()]);
    replay = await startService(['replay', await writeFlatMarket(folder), '--servers', server.url]);
    client = await connect({ servers: server.url });
  });
  afterAll(async () => {
    await Promise.all([browser?.close(), client?.close(), replay?.stop()]);
    await Promise.all([node?.stop(), other?.stop()]);
    await server?.stop();
    await rm(folder, { recursive: true });
  });

  async function open(path = '') {
    const page = await openConsole(browser, `${node.httpUrl}/#/${path}`);
    await connected(page);
    return page;
  }

  test('takes an order from the ticket, follows its chart and steps back through it, by keyboard alone', async () => {
    const page = await open();
    const { keyboard } = page;
    await keyboard.press('n');
    await page.getByRole('dialog').waitFor();
    // Symbol, venue, side, quantity, notional, limit; duration, start, end; algorithm, slices.
    for (const text of ['abc', '', 'b', '1,000', '', '', '1800', '', '', '']) {
      await keyboard.type(text);
      await keyboard.press('Tab');
    }
    await keyboard.type('0');
    await eventually(() => fieldErrors(page)).toEqual([expect.stringMatching(/^Slices: .*1/)]);
    await keyboard.press('Backspace');
    await keyboard.type('4');
    await page.getByRole('img', { name: 'Share of the order that is due' }).waitFor();
    await confirm(page);
    await shows(page, 'Parent orders', /PlacingBuyABC simtwap1,00025025%/);

    await keyboard.press('Enter');
    await eventually(() => litState(page)).toBe('Placing');
    expect(await page.locator('.machine .state').count()).toBe(6);
    await keyboard.press('p');
    await eventually(() => litTransition(page)).toBe('Placing to Pause');
    await page.getByRole('button', { name: 'Resume', disabled: false }).waitFor();
    await keyboard.press('r');
    await eventually(() => litTransition(page)).toBe('Pause to Placing');
    await shows(page, 'Steps', 'Resume by desk');

    await keyboard.press('Home');
    await eventually(() => litState(page)).toBe('Init');
    await keyboard.press(']');
    await keyboard.press(']');
    await eventually(() => litState(page)).toBe('Pause');
    await shows(page, 'Context fields', 'lastCommand.typepause submit');
    await keyboard.press('ArrowLeft');
    await eventually(() => litState(page)).toBe('Placing');
    await keyboard.press('End');
    await keyboard.press('t');
    await confirm(page);
    await eventually(() => litState(page)).toBe('Terminate');
  });

  test("shows a refusal at the ticket's field, and keeps what was typed", async () => {
    await client.submit(taking('taken'));
    const page = await open();
    await page.keyboard.press('n');
    await fillIn(page, { Symbol: 'BRK.B', Quantity: '10', 'Duration seconds': '60', Slices: '1', ID: 'taken' });
    await page.keyboard.press('Enter');
    await eventually(() => fieldErrors(page)).toEqual(['Side: is required']);
    await page.getByRole('dialog').getByLabel('Side').selectOption('sell');
    await page.getByRole('button', { name: 'Submit' }).click();
    await eventually(() => fieldErrors(page)).toEqual([expect.stringMatching(/^ID: .*taken/)]);
    await fillIn(page, { ID: 'free' });
    await confirm(page);
    expect(await client.get('free')).toMatchObject({ symbol: 'BRK.B', side: 'sell', quantity: '10', operator: 'desk' });
  });

  test('pauses and amends many orders, but none that the search hides, and shows markup as text', async () => {
    const markup = '<img src=x onerror=alert(1)>';
    for (const id of ['many-1', 'many-2', 'spared']) await client.submit(resting(id, { portfolio: markup }));
    const page = await open();
    await shows(page, 'Parent orders', markup);
    await page.keyboard.press('*');
    await page.keyboard.press('/');
    await page.keyboard.type('MANY');
    await page.keyboard.press('Enter');
    await page.keyboard.press('p');
    await page.getByRole('dialog', { name: 'Pause 2 orders?' }).waitFor();
    await confirm(page);
    await eventually(() => rowsOf(page, 'Parent orders').filter({ hasText: 'Paused by desk' }).count()).toBe(2);
    await page.keyboard.press('a');
    await fillIn(page, { Quantity: '250' });
    await confirm(page);
    const orders = await Promise.all(['many-1', 'many-2', 'spared'].map((id) => client.get(id)));
    expect(orders.map(({ state, quantity }) => `${state} ${quantity}`)).toEqual([
      'Pause 250',
      'Pause 250',
      'Placing 100',
    ]);
    expect(await page.locator('img').count()).toBe(0);
  });

  test('raises an alert when a limit is edited, and acknowledges it', async () => {
    const page = await open('alerts');
    await page.getByRole('button', { name: 'Add…' }).click();
    await fillIn(page, { Symbol: 'ABC', 'Bid high trigger': '11', 'Bid high reset': '12' });
    await page.keyboard.press('Enter');
    await eventually(() => fieldErrors(page)).toEqual([expect.stringMatching(/^Bid high reset: .*must not be above/)]);
    await fillIn(page, { 'Bid high reset': '' });
    await confirm(page);
    await rowsOf(page, 'Price limits').filter({ hasText: '11.00' }).dblclick();
    expect(await rowsOf(page, 'Alerts').count()).toBe(0);
    await fillIn(page, { 'Bid high trigger': '9.5' });
    await confirm(page);
    await shows(page, 'Price limits', /High 10.009.50/);
    await rowsOf(page, 'Alerts').filter({ hasText: 'The best bid of ABC' }).click();
    await page.keyboard.press('a');
    await shows(page, 'Alerts', /desk$/);
  });

  test('edits a risk limit, and kills a portfolio only on the typed word', async () => {
    await client.submit(resting('doomed', { portfolio: 'risky' }));
    const page = await open('risk');
    await rowsOf(page, 'Portfolios').filter({ hasText: 'risky' }).dblclick();
    await fillIn(page, { 'Max open notional': '2,000' });
    await confirm(page);
    await shows(page, 'Portfolios', /risky.*50%.*2,000/);
    await page.getByRole('button', { name: 'Kill risky…' }).click();
    await page.keyboard.press('Enter');
    await eventually(() => fieldErrors(page)).toHaveLength(1);
    expect((await client.get('doomed')).state).toBe('Placing');
    await page.keyboard.type('kill');
    await confirm(page);
    await page.getByRole('alert').filter({ hasText: 'engaged for risky' }).waitFor();
    expect(await client.get('doomed')).toMatchObject({ state: 'Terminate', lastCommand: { operator: 'desk' } });
    await page.getByRole('button', { name: 'Lift…' }).click();
    await confirm(page);
    await shows(page, 'Portfolios', 'riskyTrading');
  });

  test('shows books, the NBBO and the cluster', async () => {
    const page = await open('markets');
    await eventually(() => page.getByRole('list', { name: 'Asks' }).allTextContents()).toEqual(
      Array(2).fill('10.021,000,000'),
    );
    await shows(page, 'NBBO', /BRK.B.*10.0010.02/);
    await page.keyboard.press('6');
    await shows(page, 'Shards', 'backAnswering');
    await shows(page, 'Nodes', 'front this one');
  });

  test('shows that its node is gone, and has missed nothing when it is back', async () => {
    await client.submit(resting('survivor'));
    const [blotter, inspector] = [await open(), await open('orders/survivor')];
    await eventually(() => litState(inspector)).toBe('Placing');
    await node.stop('SIGKILL');
    await blotter.getByRole('alert').filter({ hasText: 'Connection lost' }).waitFor();
    await client.pause('survivor', { operator: 'night shift' });
    await client.submit(taking('unseen'));

    node = await startNode('front', '--http-port', new URL(node.httpUrl).port);
    await shows(blotter, 'Parent orders', 'unseenPlaced');
    await shows(blotter, 'Parent orders', /survivorPause/);
    await connected(blotter);
    expect(await blotter.getByRole('alert').count()).toBe(0);
    await eventually(() => litState(inspector)).toBe('Pause');
    await inspector.getByRole('button', { name: 'Resume' }).click();
    await shows(inspector, 'Steps', 'Resume by desk');
    await shows(inspector, 'Steps', 'Pause by night shift');
    const stepCounts = async () =>
      (await client.history('survivor')).steps.length - (await rowsOf(inspector, 'Steps').count());
    await eventually(stepCounts).toBe(0);

    await rowsOf(blotter, 'Parent orders').filter({ hasText: 'unseen' }).click();
    await eventually(() => litState(blotter)).toBe('Placed');
    await blotter.keyboard.press('Home');
    await eventually(() => litState(blotter)).toBe('Init');
  });
});
