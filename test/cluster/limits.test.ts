import { join } from 'node:path';
import { connect } from 'nats';
import { expect, onTestFinished, test } from 'vitest';
import { PAST_LIMITS } from '../support/past-limits';
import { startService } from '../support/processes';
import { writeQuietMarket } from '../support/quiet-market';
import { scratchFolder } from '../support/scratch';

test('a node with a small heap refuses many requests past each limit, names the limit, and goes on', async () => {
  const folder = await scratchFolder();
  const flags = ['--store', join(folder, 'store'), '--port', '0', '--http-port', '0'];
  const env = { NODE_OPTIONS: '--max-old-space-size=128' };
  const up = await startService(['up', await writeQuietMarket(folder), ...flags], { env });
  onTestFinished(async () => void (await up.stop()));
  const connection = await connect({ servers: up.natsUrl });
  onTestFinished(() => connection.close());
  const send = async (operation: string, body: string) =>
    (await connection.request(`tranche.${operation}`, body, { timeout: 60_000 })).json();

  for (const [limit, operation, body, words] of PAST_LIMITS) {
    const replies = await Promise.all(Array.from({ length: 5 }, () => send(operation, body)));
    const error = { code: 'invalid_request', message: expect.stringContaining(words) };
    expect(replies, limit).toMatchObject(replies.map(() => ({ ok: false, error })));
  }
  expect(await send('order.list', '{}')).toEqual({ ok: true, orders: [] });
});
