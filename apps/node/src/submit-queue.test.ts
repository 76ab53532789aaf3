import { expect, onTestFinished, test, vi } from 'vitest';
import { queued } from './submit-queue';

test('runs a few submits at a time in order, and turns away those that find no room or wait too long', async () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const started: unknown[] = [];
  const finish: (() => void)[] = [];
  const submit = queued((body) => {
    started.push(body);
    return new Promise((resolve) => finish.push(() => resolve({ ok: true })));
  });
  const results = { ok: 0, overloaded: 0 };
  for (let id = 0; id < 6_000; id++) void submit(id).then(({ ok }) => results[ok ? 'ok' : 'overloaded']++);
  finish[0]!();
  await vi.advanceTimersByTimeAsync(1_400);
  expect(results).toEqual({ ok: 1, overloaded: 6_000 - 256 - 5_000 });

  await vi.advanceTimersByTimeAsync(200);
  for (const done of finish) done();
  await vi.advanceTimersByTimeAsync(0);
  expect(results).toEqual({ ok: 257, overloaded: 6_000 - 257 });
  expect(started).toEqual(Array.from({ length: 257 }, (_, id) => id));
  expect(vi.getTimerCount()).toBe(0);
});
