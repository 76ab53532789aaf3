import { readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { orderAddress } from '@tranche/contracts';
import { ensureCluster } from '@tranche/engine';
import { archivedHistory, archiveJournal, createStore, jetStreamPorts, JOURNAL_STREAM } from '@tranche/jetstream';
import { checkpointKey, FORMAT_VERSION } from '@tranche/runtime';
import { expect, test, vi } from 'vitest';
import { tranche } from '../support/processes';
import { taking } from '../support/running-system';
import { silentLog as log } from '../support/servers';
import { eventually, expectAllKept, openCluster, startTrading } from '../support/test-cluster';

const SHARD = 'orders-0';
const actor = orderAddress('A');

/** A store with no node, whose one shard the test writes itself. */
async function openJournal() {
  const cluster = await openCluster();
  const { connection, manager } = cluster;
  await eventually(() => createStore(connection));
  const { journal, control } = await jetStreamPorts(connection, log, 30_000);
  await ensureCluster(control, 1);
  const to = join(cluster.folder, 'archive');
  let last = 0;
  return {
    ...cluster,
    to,
    journal,
    async append(input: string) {
      const record = { version: FORMAT_VERSION, after: last, steps: [{ actor, previous: last, time: 0, input }] };
      return (last = (await journal.append(SHARD, record, last)) as number);
    },
    async checkpoint(position: number) {
      const { revision = 0 } = (await control.get(checkpointKey(SHARD))) ?? {};
      await control.put(checkpointKey(SHARD), { version: FORMAT_VERSION, position }, revision);
    },
    archive: () => archiveJournal(connection, to, log),
    archivedInputs: async () => (await archivedHistory(to, actor)).steps.map(({ input }) => input),
    messageCount: async () => (await manager.streams.info(JOURNAL_STREAM)).state.messages,
  };
}

test('archives under load; the history stays readable, and a new node recovers from what is left', async () => {
  const { client, folder, run, startNode, startReplay } = await openCluster();
  const node = await startNode('a', '--shards', '1');
  await startReplay();
  await client.submit(taking('early'));
  await client.waitUntilFinished('early');
  const trading = startTrading(client, 32);
  await trading.more(100);
  const { steps } = await client.history('early');

  const to = join(folder, 'archive');
  await eventually(async () => {
    expect(await run('archive', '--to', to)).toMatchObject({ code: 0 });
    expect(await client.history('early')).toEqual({ steps: [], archived: true });
  });
  await trading.stop();

  const shown = await tranche(['archive', 'show', 'early', '--from', to]);
  expect(shown).toMatchObject({ code: 0, stderr: '' });
  expect(JSON.parse(`[${shown.stdout.trim().replaceAll('\n', ',')}]`)).toEqual(steps);
  const unknown = await tranche(['archive', 'show', 'other', '--from', to]);
  expect(unknown).toMatchObject({ code: 2, stderr: expect.stringContaining('no step of order other') });

  await expectAllKept(client, trading.acknowledged);
  await node.stop('SIGKILL');
  await startNode('a');
  await expectAllKept(client, trading.acknowledged);
});

test('purges whole records up to the checkpoint, and never the last', async () => {
  const { append, checkpoint, archive, archivedInputs, journal, messageCount } = await openJournal();
  const inPieces = 'x'.repeat(1_200_000);
  const [one, two, three] = [await append('one'), await append(inPieces), await append(inPieces)];
  expect(await archive()).toEqual({ records: 0, files: 0 });

  await checkpoint(one);
  expect(await archive()).toEqual({ records: 1, files: 1 });
  expect(await archive()).toEqual({ records: 0, files: 0 });
  expect(await journal.readAt(SHARD, two)).toBeDefined();

  await checkpoint(three);
  expect(await archive()).toEqual({ records: 1, files: 1 });
  expect(await messageCount()).toBe(3);
  expect(await journal.readAt(SHARD, three)).toMatchObject({ after: two });
  expect(await archivedInputs()).toEqual(['one', inPieces]);
});

test('a run that is cut off before its purge loses nothing, and the next shows no step twice', async () => {
  const { append, checkpoint, archive, archivedInputs, connection, messageCount, to } = await openJournal();
  await checkpoint(await append('one'));
  const two = await append('two');
  const request = connection.request.bind(connection);
  const spy = vi
    .spyOn(connection, 'request')
    .mockImplementation((subject, ...rest) =>
      subject.includes('.PURGE.') ? Promise.reject(new Error('cut off')) : request(subject, ...rest),
    );
  await expect(archive()).rejects.toThrow('cut off');
  spy.mockRestore();

  await append('three');
  await checkpoint(two);
  await archive();
  expect(await readdir(join(to, SHARD))).toHaveLength(2);
  expect(await archivedInputs()).toEqual(['one', 'two']);
  expect(await messageCount()).toBe(1);
});

test('purges nothing when it cannot write, or when the folder belongs to another store', async () => {
  const { append, checkpoint, archive, messageCount, run, to } = await openJournal();
  await archive();
  await checkpoint(await append('one'));
  await append('two');
  await writeFile(join(to, SHARD), 'in the way');
  expect(await run('archive', '--to', to)).toMatchObject({ code: 2, stderr: expect.stringContaining(join(to, SHARD)) });

  await rm(join(to, SHARD));
  await writeFile(join(to, 'archive.json'), JSON.stringify({ version: FORMAT_VERSION, store: 'x', shardCount: 1 }));
  await expect(archive()).rejects.toThrow('archive of another store');
  expect(await messageCount()).toBe(2);
});

test('a damaged or missing file is named, not passed over', async () => {
  const { append, checkpoint, archive, to } = await openJournal();
  for (const position of [await append('one'), await append('two'), await append('three')]) {
    await checkpoint(position);
    await archive();
  }
  const oldest = join(to, SHARD, (await readdir(join(to, SHARD))).sort()[0]!);
  const bytes = await readFile(oldest);
  expect(JSON.parse(gunzipSync(bytes).toString().split('\n')[0]!)).toEqual({ version: FORMAT_VERSION });

  await writeFile(oldest, bytes.subarray(0, -6));
  await expect(archivedHistory(to, actor)).rejects.toThrow(`cannot read ${oldest}`);
  await rm(oldest);
  expect(await archivedHistory(to, actor)).toMatchObject({ steps: [{ input: 'two' }], missing: [1] });
});
