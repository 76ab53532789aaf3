import { existsSync, readFileSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { gunzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { fixOrder } from '../support/fix-log';
import { tranche } from '../support/processes';
import { scratchFolder } from '../support/scratch';
import { eventually, openCluster } from '../support/test-cluster';

const cwd = fileURLToPath(new URL('../../../shared/', import.meta.url));
const read = (path: string) => readFileSync(join(cwd, path));
const linesOf = (text: string | Buffer) => String(text).trim().split(/\r?\n/);
const byValue = (alert) => ({ ...alert, time: Date.parse(alert.time), value: Number(alert.value) });
const alertsIn = (text: string | Buffer) => linesOf(text).map((line) => byValue(JSON.parse(line)));

describe.skipIf(!existsSync(join(cwd, 'data')))('monitoring on real data', () => {
  test('the limit alerts of two days of TAQ quotes', async () => {
    const { stdout } = await tranche(
      'alerts --quotes data/us-taq/quotes.csv.gz --limits expected/limits.csv'.split(' '),
      { cwd },
    );
    expect(alertsIn(stdout)).toEqual(alertsIn(read('expected/alerts.jsonl')));
  });

  test('the same alerts from a cluster whose node is killed on the way', async () => {
    const { client, run, startNode } = await openCluster();
    const node = await startNode('only');
    await run('limits', 'load', join(cwd, 'expected/limits.csv'));
    const quotes = linesOf(gunzipSync(read('data/us-taq/quotes.csv.gz')))
      .slice(1)
      .map((line) => {
        const [time, exchange, bid, bidSize, ask, askSize, symbol] = line.split(',');
        return { time, symbol, exchange, bid, bidSize, ask, askSize };
      });
    for (let batch = 0; quotes.length > 0; batch++) {
      await Promise.all([
        client.monitoring.sendQuotes({ quotes: quotes.splice(0, 2_000) }),
        batch === 20 && node.stop('SIGKILL').then(() => startNode('only')),
      ]);
    }
    await eventually(async () => {
      const raised = [];
      for await (const { time, details } of client.monitoring.alerts()) raised.unshift(byValue({ time, ...details }));
      expect(raised).toEqual(alertsIn(read('expected/alerts.jsonl')));
    });
  });

  test('the volume and value of each exchange', async () => {
    const { stdout } = await tranche(
      'report data/us-taq/trades.csv.gz --timezone America/New_York --format xml'.split(' '),
      { cwd },
    );
    const exchanges = [...stdout.matchAll(/<Exchange name="(.*?)" volume="(.*?)" value="(.*?)"/g)];
    expect(exchanges.map((match) => match.slice(1).join())).toEqual(
      linesOf(read('expected/trades-by-exchange.csv')).slice(1),
    );
  });

  test.each(['\x01', '|', ';'])('a FIX 4.1 session with no line breaks, split by %j', async (separator) => {
    const folder = await scratchFolder();
    const orders = ['BRK.B', 'JPM'].map((symbol) => fixOrder('2026-03-02T14:30:00Z', symbol, {}, separator));
    await writeFile(
      join(folder, 'log'),
      String(read('data/fix/fix.4.1.set.1')).replaceAll('\x01', separator) + orders.join(''),
    );
    await writeFile(join(folder, 'norms.csv'), 'sector,timeslice,maxOrders\nFinancials,0,1\n');
    const sectors = join(cwd, 'data/sectors/constituents.csv');
    const { stdout, stderr } = await tranche(['surveil', 'log', '--sectors', sectors, '--norms', 'norms.csv'], {
      cwd: folder,
    });
    expect(JSON.parse(stdout)).toMatchObject({ sector: 'Financials', orderCount: 2 });
    expect(linesOf(stderr)).toEqual([
      expect.stringMatching(/^Sectors with no norm.*Energy/),
      'Counted 2 orders.',
      expect.stringContaining(' 3 orders without TransactTime'),
    ]);
  });
});
