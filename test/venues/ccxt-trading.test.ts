import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import type { Client } from '@tranche/client';
import { describe, expect, onTestFinished, test } from 'vitest';
import { play, STREAMS, syntheticStream, type ExchangeStream } from '../support/exchange-streams';
import { ETH, hasCcxt, LocalExchange } from '../support/local-exchange';
import { tranche } from '../support/processes';
import { scratchFolder } from '../support/scratch';
import { startServers } from '../support/servers';
import { clientForTest, eventually, serviceForTest, upForTest } from '../support/test-cluster';

/** At market, since whether a child at the ask fills whole depends on the book that it happens to meet. */
const buy = (id: string, more = {}) =>
  ({
    ...ETH,
    id,
    side: 'buy',
    quantity: '1',
    orderType: 'market',
    durationSeconds: 300,
    algo: { type: 'direct' },
    ...more,
  }) as const;

async function openMarket(stream: ExchangeStream, settings = {}) {
  const folder = await scratchFolder();
  const server = await LocalExchange.start(stream.snapshot);
  const player = play(server, stream);
  onTestFinished(() => player.stop().then(() => server.stop()));
  return { folder, server, player, scenario: await server.writeScenario(folder, settings) };
}

const filled = (client: Client, id: string, filledQuantity = '1') =>
  eventually(async () => expect(await client.get(id)).toMatchObject({ state: 'Placed', filledQuantity }));

for (const { name, isThere, load } of STREAMS) {
  test.skipIf(!hasCcxt || !isThere)(`${name} drives a paper TWAP through a gap under "up"`, async () => {
    const stream = load();
    const { folder, player, scenario } = await openMarket(stream, { commands: [{ submit: buy('listed') }] });
    const up = await upForTest([scenario, '--store', join(folder, 'store')]);
    const client = await clientForTest(up.natsUrl);
    const books = client.events('book', [ETH.venue, ETH.symbol]);
    await books.next();

    const fillEvents = client.events('fill', ['twap']);
    const fills: { childId: string; price: string; time: string }[] = [];
    void (async () => {
      for await (const fill of fillEvents) fills.push(fill);
    })();
    const algo = { type: 'twap', slices: 4, intervalSeconds: { min: 1, max: 1 }, repriceSeconds: 1 };
    await client.submit(buy('twap', { algo }));
    player.loseOneUpdate();
    while ((await books.next()).value!.bids.length > 0);
    while ((await books.next()).value!.bids.length === 0);
    await filled(client, 'twap');
    await filled(client, 'listed');

    const offered = new Set(stream.books.flatMap(({ asks }) => asks.map(([price]) => price)));
    const traded = new Set(stream.trades.map(({ price }) => price));
    expect(new Set(fills.map(({ childId }) => childId)).size).toBeGreaterThan(1);
    for (const { price, time } of fills) {
      expect(offered.has(Number(price)) || traded.has(Number(price))).toBe(true);
      expect(Math.abs(Date.parse(time) - Date.now())).toBeLessThan(120_000);
    }
  });
}

describe.skipIf(!hasCcxt)('live data', () => {
  test('"feed" serves a cluster, whose orders wait while it is dead and go on with the next', async () => {
    const servers = await startServers();
    onTestFinished(() => servers.stop());
    const { scenario } = await openMarket(syntheticStream(2, 6_000));
    const link = ['--servers', servers.urls[0]!];
    await serviceForTest(['node', ...link, '--shards', '1']);
    const feed = await serviceForTest(['feed', scenario, ...link]);
    const client = await clientForTest(servers.urls[0]!);
    await client.submit(buy('before'));
    await filled(client, 'before');

    await feed.stop('SIGKILL');
    let probes = 0;
    const waiting = await eventually(async () => {
      const id = `probe-${probes++}`;
      await client.submit(buy(id, { quantity: '0.01', orderType: 'limit', limitPrice: '2001' }));
      expect(await client.get(id)).toMatchObject({
        waitingFor: expect.stringMatching(/one-sided/),
        filledQuantity: '0',
      });
      return id;
    });
    const next = await serviceForTest(['feed', scenario, ...link]);
    await filled(client, waiting, '0.01');

    const books = client.events('book');
    await books.next();
    expect(await next.stop()).toBe(0);
    while ((await books.next()).value!.bids.length > 0);
  });

  test('"record" leaves whole files after Ctrl-C, with the gap in them, and "backtest" runs on them', async () => {
    const stream = syntheticStream(3, 6_000);
    const { folder, player, scenario } = await openMarket(stream, { commands: [{ submit: buy('listed') }] });
    const out = join(folder, 'recording');
    const recorder = await serviceForTest(['record', scenario, '--out', out]);
    await eventually(() => expect(recorder.stderr()).toMatch(/is live/));
    player.loseOneUpdate();
    const rowsOf = async (name: string) =>
      String(gunzipSync(await readFile(join(out, name))))
        .trim()
        .split('\n')
        .slice(1)
        .map((row) => row.split(',').slice(3));
    await eventually(async () => {
      expect(recorder.stderr()).toMatch(/has a gap[^]*is live/);
      expect((await rowsOf('trades.csv.gz')).length).toBeGreaterThan(50);
    });
    expect(await recorder.stop('SIGINT')).toBe(0);

    const books = await rowsOf('books.csv.gz');
    const known = stream.books.map(({ bids, asks }) => bids.flatMap((bid, level) => [...bid, ...asks[level]!]).join());
    expect(books.filter((row) => !known.includes(row.join()))).toEqual([Array(40).fill('')]);
    const trades = (await rowsOf('trades.csv.gz')).join(';');
    expect(stream.trades.map((trade) => Object.values(trade)).join(';')).toContain(trades);
    expect(await readFile(join(out, 'gaps.csv'), 'utf8')).toMatch(
      /^time,venue,symbol,reason\n.*ETH\/USDT,.*checksum.*\n$/,
    );

    const backtest = await tranche(['backtest', join(out, 'scenario.json'), '--out', join(folder, 'result')]);
    expect(backtest).toMatchObject({ code: 0, stdout: expect.stringMatching(/listed.*Placed/) });
    const again = await tranche(['record', scenario, '--out', out]);
    expect(again).toMatchObject({ code: 2, stderr: expect.stringMatching(/replaces nothing/) });
    expect(await rowsOf('books.csv.gz')).toEqual(books);
  });

  test('an unknown market is refused by name', async () => {
    const { folder, scenario } = await openMarket(syntheticStream(), { instruments: [{ ...ETH, symbol: 'NO/SUCH' }] });
    const { code, stderr } = await tranche(['record', scenario, '--out', join(folder, 'recording')]);
    expect([code, stderr]).toEqual([2, expect.stringMatching(/^error: binance lists no market NO\/SUCH/)]);
  });
});
