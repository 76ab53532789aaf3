import { readdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Client } from '@tranche/client';
import { expect, onTestFinished, test } from 'vitest';
import { ANY_PORTS, tranche } from '../support/processes';
import { taking, writeFlatMarket } from '../support/running-system';
import { scratchFolder } from '../support/scratch';
import { startSlackStandIn, type Answer } from '../support/slack-stand-in';
import { clientForTest, eventually, upForTest } from '../support/test-cluster';

const SYMBOL = '<!channel> & =X';
const PATHS = { hook: '/services/SECRET1', api: '/api/chat.postMessage', plain: '/hook?key=SECRET2' };

async function open(answerOf: Parameters<typeof startSlackStandIn>[0]) {
  const cwd = await scratchFolder();
  const scenario = await writeFlatMarket(cwd);
  const slack = await startSlackStandIn(answerOf);
  onTestFinished(slack.stop);
  await writeFile(join(cwd, 'token'), 'xoxb-SECRET3\n');
  const env = {
    TRANCHE_SLACK_WEBHOOK_URL: slack.url + PATHS.hook,
    TRANCHE_SLACK_API_URL: slack.url + PATHS.api,
    TRANCHE_SLACK_TOKEN_FILE: 'token',
    TRANCHE_SLACK_CHANNEL: 'C123',
    TRANCHE_WEBHOOK_URL: slack.url + PATHS.plain,
  };
  async function up(store = 'store') {
    const service = await upForTest([scenario, '--store', store], {
      cwd,
      env,
    });
    const client = await clientForTest(service.natsUrl);
    return { service, client };
  }
  return { cwd, slack, up };
}

/** Gives the ids of the alerts. */
async function raise({ monitoring }: Client, count: number) {
  await monitoring.setLimits([{ symbol: SYMBOL, bidHighTrigger: 10 }]);
  const quote = { time: '2026-03-02T15:00:00Z', symbol: SYMBOL, exchange: 'N', bidSize: 1 };
  await monitoring.sendQuotes({ quotes: Array.from({ length: count }, (_, n) => ({ ...quote, bid: n % 2 ? 9 : 11 })) });
  return eventually(async () => {
    const ids: string[] = [];
    for await (const { id } of monitoring.alerts()) ids.unshift(id);
    expect(ids).toHaveLength(count);
    return ids;
  });
}

test('every alert arrives once and in order, through 429, 500, silence and errors inside a 200', async () => {
  const scripts: Record<string, Answer[]> = {
    [PATHS.hook]: ['rateLimited', 'broken', 'silent'],
    [PATHS.api]: ['refused', 'rateLimited', 'moved'],
    [PATHS.plain]: ['ok', 'broken', 'rateLimited', 'silent'],
  };
  const { cwd, slack, up } = await open((earlier, path) => scripts[path]?.[earlier] ?? 'ok');
  const { service, client } = await up();
  const ids = await raise(client, 30);
  await eventually(() => expect(slack.to(PATHS.hook).at(-1)?.answer).toBe('silent'));
  await client.submit(taking('A-1'));
  expect(await client.waitUntilFinished('A-1')).toMatchObject({ filledQuantity: '100' });

  await eventually(() => Object.values(PATHS).forEach((path) => expect(slack.taken(path)).toEqual(ids)));
  for (const path of Object.values(PATHS)) {
    const limited = slack.to(path).findIndex(({ answer }) => answer === 'rateLimited');
    expect(slack.to(path)[limited + 1]!.at - slack.to(path)[limited]!.at).toBeGreaterThan(1_900);
  }
  expect(slack.to('/elsewhere')).toEqual([]);
  const { body, headers } = slack.to(PATHS.api).at(-1)!;
  expect(body).toMatchObject({
    channel: 'C123',
    mrkdwn: false,
    text: expect.stringContaining('&lt;!channel&gt; &amp; =X'),
  });
  expect(body.text).not.toContain('<');
  expect(headers.authorization).toBe('Bearer xoxb-SECRET3');
  expect(slack.to(PATHS.plain)[0]).toMatchObject({
    headers: { 'idempotency-key': ids[0] },
    body: { details: { symbol: SYMBOL } },
  });

  await service.stop();
  for (const cause of ['HTTP 200: channel_not_found', 'HTTP 500', 'no answer in time'])
    expect(service.stderr()).toContain(cause);
  const files = (await readdir(join(cwd, 'store'), { recursive: true, withFileTypes: true })).filter((it) =>
    it.isFile(),
  );
  const stored = await Promise.all(files.map(({ parentPath, name }) => readFile(join(parentPath, name), 'latin1')));
  expect([service.stderr(), ...stored].filter((text) => text.includes('SECRET'))).toEqual([]);
});

test('alerts that wait for a dead endpoint arrive after a kill, and after a restore', async () => {
  let answer: Answer = 'silent';
  const { cwd, slack, up } = await open(() => answer);
  const first = await up();
  const ids = await raise(first.client, 3);
  await eventually(() => expect(slack.posts.length).toBeGreaterThanOrEqual(3));
  expect(await tranche(['backup', '--to', 'saved', '--servers', first.service.natsUrl], { cwd })).toMatchObject({
    code: 0,
  });
  await first.service.stop('SIGKILL');
  expect(await tranche(['restore', '--from', 'saved', '--store', 'restored'], { cwd })).toMatchObject({ code: 0 });
  answer = 'ok';
  for (const store of ['store', 'restored']) {
    slack.posts.length = 0;
    const { service } = await up(store);
    await eventually(() => Object.values(PATHS).forEach((path) => expect(slack.taken(path).sort()).toEqual(ids)));
    await service.stop();
  }
});

test.each([
  [{ TRANCHE_SLACK_TOKEN: 'SECRET' }, 'needs all of TRANCHE_SLACK_API_URL'],
  [{ TRANCHE_WEBHOOK_URL: 'SECRET' }, 'must be an http or https address'],
])('%o is refused at the start, and not repeated', async (env, message) => {
  const { code, stderr } = await tranche(['up', ...ANY_PORTS], {
    cwd: await scratchFolder(),
    env,
  });
  expect([code, stderr.includes(message), stderr.includes('SECRET')]).toEqual([2, true, false]);
});
