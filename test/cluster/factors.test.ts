import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { FactorEvent, SignalEvent } from '@tranche/contracts';
import type { FactorPage, SignalPage } from '@tranche/engine';
import { JetStreamSeries, createStore, SERIES_STREAM } from '@tranche/jetstream';
import { parse } from 'csv-parse/sync';
import { describe, expect, it } from 'vitest';
import { tranche } from '../support/processes';
import { eventually, openCluster, serviceForTest } from '../support/test-cluster';

const SCENARIO = 'examples/signals/scenario.yaml';
const FACTOR_NODE = ['--roles', 'factors', '--factors', 'examples/signals/own-factors.js'];
const ABC = { venue: 'sim', symbol: 'ABC' };
const minute = (index: number) => new Date(Date.parse('2026-03-02T14:30:00Z') + index * 60_000).toISOString();
const table = (text: string) => parse(text, { columns: true }) as Record<string, string>[];

describe('factors in a cluster', () => {
  it('equal those of files and of a backtest, and trade once, though their node is killed in mid-minute', async () => {
    const { client, connection, folder, servers, run, startNode } = await openCluster();
    const out = join(folder, 'out');
    const [fromFiles] = await Promise.all([
      tranche(['factors', SCENARIO]),
      tranche(['backtest', SCENARIO, '--out', out]),
    ]);
    expect(await readFile(join(out, 'factors.csv'), 'utf8')).toBe(fromFiles.stdout);

    await startNode('trading', '--roles', 'orders,venue', '--shards', '2');
    let factorNode = await startNode('research', ...FACTOR_NODE);
    const heard: FactorEvent[] = [];
    connection.subscribe('tranche.events.factors.sim.ABC', { callback: (_, row) => void heard.push(row.json()) });
    await connection.flush();
    await serviceForTest(['replay', SCENARIO, ...servers, '--speed', '300']);

    const LAST = 16;
    const isMidMinute = ({ time }: { time: string }) => /:[1-4]\d\./.test(time);
    // With windows half full, and just as a bar and its signal are on their way.
    for (const type of ['book', 'factors', 'book', 'signal', 'book'] as const) {
      for await (const event of client.events(type)) if (type !== 'book' || isMidMinute(event)) break;
      await factorNode.stop('SIGKILL');
      factorNode = await startNode('research', ...FACTOR_NODE);
    }
    await eventually(() => expect(heard.length).toBeGreaterThan(LAST));
    expect(heard.slice(0, LAST).map(({ time }) => time)).toEqual(
      Array.from({ length: LAST }, (_, it) => minute(it + 1)),
    );

    const exported = await run('export-factors', '--to', minute(LAST));
    const expectedRows = table(fromFiles.stdout).slice(0, 2 * LAST);
    expect(table(exported.stdout)).toEqual(expectedRows.toSorted((a, b) => a['symbol']!.localeCompare(b['symbol']!)));

    const expected = table(await readFile(join(out, 'signals.csv'), 'utf8'));
    for (const symbol of ['ABC', 'XYZ']) {
      const { signals } = await client.call<SignalPage>('factors.signals', { venue: 'sim', symbol, to: minute(LAST) });
      const own = expected.filter((signal) => signal['symbol'] === symbol && signal['time']! <= minute(LAST));
      expect(signals.map(({ time, firedAt, score, orderId = '' }) => [time, firedAt, String(score), orderId])).toEqual(
        own.map((signal) => ['time', 'firedAt', 'score', 'orderId'].map((column) => signal[column])),
      );
      for (const { orderId } of signals.filter((signal) => signal.orderId))
        expect(await client.get(orderId!)).toMatchObject({ filledQuantity: '200', childCount: 1 });
    }

    const page = await client.call<FactorPage>('factors.query', { ...ABC, from: minute(4), to: minute(6), limit: 2 });
    const rest = await client.call<FactorPage>('factors.query', { ...ABC, to: minute(6), after: page.next });
    expect([page.rows.length, rest.next]).toEqual([2, undefined]);
    expect([...page.rows, ...rest.rows]).toMatchObject(heard.slice(3, 6).map(({ time, values }) => ({ time, values })));
    await expect(client.call('factors.query', { ...ABC, symbol: 'NONE' })).rejects.toThrow('not a known instrument');

    const parquet = join(folder, 'factors.parquet');
    expect(await run('export-factors', '--symbol', 'ABC', '--to', minute(3), '--out', parquet)).toMatchObject({
      code: 0,
      stderr: expect.stringContaining('Wrote 3 rows'),
    });
  });

  it('need no node where the scenario has none', async () => {
    const { client, run, startNode, startReplay } = await openCluster();
    await startNode('trading', '--roles', 'orders,venue', '--shards', '1');
    await startReplay();
    await client.kill();
    expect((await client.status()).shards.map(({ id }) => id)).toEqual(['orders-0', 'venue-0']);
    expect(await run('export-factors')).toMatchObject({ code: 2, stderr: expect.stringContaining('has no "factors"') });
  });
});

describe('the series stream', () => {
  it('stores nothing twice, whoever repeats it, and finds any time', async () => {
    const { connection, manager } = await openCluster();
    await eventually(() => createStore(connection));
    const names = { venue: 'a.b', symbol: 'BTC/USDT *' };
    const bar = (index: number, of = names): FactorEvent => ({
      type: 'factors',
      time: minute(index),
      ...of,
      values: {},
    });
    const signal = (strategy: string) => ({ type: 'signal', time: minute(1), ...names, strategy }) as SignalEvent;
    const [one, other] = [new JetStreamSeries(connection, manager), new JetStreamSeries(connection, manager)];
    await one.append([bar(1), bar(1, ABC), bar(2), signal('a')]);
    await other.append([bar(1), bar(2), bar(4), bar(2, ABC), signal('a'), signal('b')]);
    await expect(one.append([bar(4), bar(5)])).rejects.toThrow('wrong last sequence');
    await one.append([bar(4), bar(5)]);
    expect((await manager.streams.info(SERIES_STREAM)).state.messages).toBe(8);
    for (let from = 0; from <= 6; from++) {
      const query = {
        type: 'factors',
        ...names,
        from: 1_000 * Date.parse(minute(from)),
        to: Infinity,
        limit: 9,
      } as const;
      expect(await one.read(query)).toEqual({ events: [1, 2, 4, 5].filter((it) => it >= from).map((it) => bar(it)) });
    }
  });
});
