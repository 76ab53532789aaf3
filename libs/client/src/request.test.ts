import { errors } from '@nats-io/transport-node';
import { expect, onTestFinished, test, vi } from 'vitest';
import { request } from './request';

let now = 0;
vi.mock('node:timers/promises', () => ({ setTimeout: async (ms) => void (now += ms) }));

test.each([3_000, 5_000, 15_000])('a slow "overloaded" is still a refusal after %i ms of retries', async (patience) => {
  const clock = vi.spyOn(performance, 'now').mockImplementation(() => now);
  onTestFinished(() => clock.mockRestore());
  const ANSWER_MS = 1_500;
  const connection = {
    isClosed: () => false,
    async request(_subject, _payload, { timeout }) {
      now += Math.min(timeout, ANSWER_MS);
      if (timeout < ANSWER_MS) throw new errors.TimeoutError();
      return { json: () => ({ ok: false, error: { code: 'overloaded', message: 'nothing was done' } }) };
    },
  };
  const startedAt = now;
  await expect(request(connection, 'order.submit', {}, patience)).rejects.toMatchObject({ code: 'overloaded' });
  expect(now - startedAt).toBeLessThanOrEqual(patience);
});
