import { readFile } from 'node:fs/promises';
import { FORMAT_VERSION } from '@tranche/runtime';
import { expect, onTestFinished, test } from 'vitest';
import { openLine, readStore } from '../fixtures/read-store';
import { tranche } from '../support/processes';
import { startServers } from '../support/servers';
import { serviceForTest } from '../support/test-cluster';

const versions = Array.from({ length: FORMAT_VERSION }, (_, index) => index + 1);

test.each(versions)('a store of format %i opens whole, and its orders run on to their ends', async (version) => {
  const folder = `test/fixtures/format-${version}`;
  const servers = await startServers();
  onTestFinished(() => servers.stop());
  const on = ['--servers', servers.urls.join(',')];
  expect(await tranche(['restore', '--from', `${folder}/store`, ...on])).toMatchObject({ code: 0 });
  const node = await serviceForTest(['node', ...on]);
  const line = await openLine(servers.urls);
  onTestFinished(() => line.close());

  const expected = JSON.parse(await readFile(`${folder}/expected.json`, 'utf8'));
  expect(await readStore(line)).toMatchObject(expected);

  await serviceForTest(['replay', `${folder}/scenario.yaml`, '--speed', '100', ...on]);
  const unsettled = async () => (await line.ask('order.list')).orders.filter(({ settled }) => !settled);
  await expect.poll(unsettled, { timeout: 90_000, interval: 200 }).toEqual([]);
  expect((await line.ask('order.get', { id: 'vwap' })).order).toMatchObject({ state: 'Placed', filledQuantity: '200' });
  expect((await line.ask('order.get', { id: 'basis' })).order.state).toBe('Placed');
  expect(node.stderr()).not.toContain('"level":"error"');
});
