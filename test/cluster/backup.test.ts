import { readdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { jetstream } from '@nats-io/jetstream';
import { backUp, JOURNAL_STREAM, openBackup, restore, SERIES_PREFIX, SERIES_STREAM } from '@tranche/jetstream';
import { expect, test, vi } from 'vitest';
import { tranche } from '../support/processes';
import { resting, taking } from '../support/running-system';
import { scratchFolder } from '../support/scratch';
import { silentLog as log } from '../support/servers';
import {
  clientForTest,
  eventually,
  expectAllKept,
  openCluster,
  startTrading,
  upForTest,
} from '../support/test-cluster';

const refusedWith = (words: string) => ({ code: 2, stdout: '', stderr: expect.stringContaining(words) });

test('a backup of a busy, partly archived store restores to three replicas that trade on', async () => {
  const [source, target] = await Promise.all([openCluster(), openCluster(3)]);
  const [archive, backup] = [join(source.folder, 'archive'), join(source.folder, 'backup')];
  const node = await source.startNode('a', '--shards', '1');
  const replay = await source.startReplay();
  const trading = startTrading(source.client, 32);
  await eventually(async () => expect((await source.run('archive', '--to', archive)).stdout).toMatch(/^archived/));
  await source.client.submit(resting('working'));
  const { steps } = await source.client.history('working');
  const before = new Map(trading.acknowledged);
  await expectAllKept(source.client, before);

  expect(await source.run('backup', '--to', backup)).toMatchObject({ code: 0 });
  await source.client.submit(taking('too-late'));
  await trading.stop();
  await replay.stop();
  await node.stop();
  expect(await source.run('restore', '--from', backup)).toMatchObject(refusedWith('already has a store'));
  expect(await source.run('backup', '--to', backup)).toMatchObject(refusedWith('is not empty'));

  expect(await target.run('restore', '--from', backup)).toMatchObject({ code: 0 });
  const { bytes } = (await target.manager.streams.info(JOURNAL_STREAM)).state;
  expect((await target.manager.getAccountInfo()).storage).toBeGreaterThan(3 * bytes);
  await target.startNode('b');
  await target.startReplay();
  const { client } = target;
  await expectAllKept(client, before);
  expect((await client.history('working')).steps.slice(0, steps.length)).toEqual(steps);
  await expect(client.get('too-late')).rejects.toMatchObject({ code: 'not_found' });
  await expect(client.submit(taking('T-0', { quantity: '7' }))).rejects.toMatchObject({ code: 'duplicate_id' });
  await client.terminate('working');
  await client.submit(taking('after'));
  await expectAllKept(client, new Map(Object.entries({ working: 'Terminate', after: 'Placed' })));
  await eventually(async () => {
    let filled = 0;
    for await (const order of client.list()) filled += Number(order.filledQuantity);
    expect((await client.portfolio()).positions).toMatchObject([{ quantity: String(filled) }]);
  });
  expect(new Set((await target.manager.streams.list().next()).map(({ config }) => config.num_replicas))).toEqual(
    new Set([3]),
  );
  expect(await target.run('archive', '--to', archive)).toMatchObject(refusedWith('use a new folder'));
}, 240_000);

async function smallBackup() {
  const source = await openCluster();
  const backup = join(source.folder, 'backup');
  await source.startNode('a', '--shards', '1');
  await source.startReplay();
  await source.client.submit(resting('A', { startTime: '2026-03-02T15:50:00Z' }));
  await jetstream(source.connection, { timeout: 30_000 }).publish(`${SERIES_PREFIX}.bar.sim.ABC`, 'a bar');
  await backUp(source.connection, backup, log);
  return { source, backup };
}

test('a damaged backup changes nothing, and an interrupted restore keeps nodes out until it is repeated', async () => {
  const [{ source, backup }, target] = await Promise.all([smallBackup(), openCluster()]);
  const journal = join(backup, 'journal.snapshot');
  const bytes = await readFile(journal);
  await writeFile(journal, bytes.subarray(0, -1));
  expect(await target.run('restore', '--from', backup)).toMatchObject(refusedWith('journal.snapshot is damaged'));
  expect(await target.run('restore', '--from', target.folder)).toMatchObject(refusedWith('not a finished backup'));
  expect(await target.run('backup', '--to', join(target.folder, 'b'))).toMatchObject(refusedWith('no Tranche store'));
  expect(await target.manager.streams.names().next()).toEqual([]);

  await writeFile(journal, bytes);
  const checked = await openBackup(backup);
  await expect(restore(target.connection, { ...checked, folder: await journalOnly(backup) }, { log })).rejects.toThrow(
    'series',
  );
  expect(await target.run('node')).toMatchObject(refusedWith('a restore into these servers has not finished'));

  expect(await target.run('restore', '--from', backup)).toMatchObject({ code: 0 });
  expect(await target.manager.streams.names().next()).toEqual(await source.manager.streams.names().next());
  expect((await target.manager.streams.getMessage(SERIES_STREAM, { seq: 1 }))?.string()).toBe('a bar');
  await target.startNode('b');
  expect(await target.client.get('A')).toMatchObject({ state: 'Init' });
});

/** A restore from here fails after the journal is in. */
async function journalOnly(backup: string) {
  const folder = await scratchFolder();
  await writeFile(join(folder, 'journal.snapshot'), await readFile(join(backup, 'journal.snapshot')));
  return folder;
}

test('restores into a store for "up", and keeps no backup whose journal was purged meanwhile', async () => {
  const { source, backup } = await smallBackup();
  const { connection, folder, manager, scenario } = source;
  const store = join(folder, 'store');
  expect(await tranche(['restore', '--from', backup, '--store', store])).toMatchObject({ code: 0 });
  const up = await upForTest([scenario, '--store', store]);
  const client = await clientForTest(up.natsUrl);
  expect(await client.get('A')).toMatchObject({ state: 'Init' });

  const request = connection.request.bind(connection);
  let seq = 2;
  vi.spyOn(connection, 'request').mockImplementation(async (subject, ...rest) => {
    if (subject.includes('.SNAPSHOT.')) await manager.streams.purge(JOURNAL_STREAM, { seq: seq++ });
    return request(subject, ...rest);
  });
  await expect(backUp(connection, join(folder, 'second'), log)).rejects.toThrow('kept being archived');
  expect(await readdir(join(folder, 'second'))).toEqual([]);
});
