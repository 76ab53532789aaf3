import { expect, test, vi } from 'vitest';
import { runService } from './service';

// The test runner keeps its own signals.
vi.spyOn(process, 'on').mockReturnValue(process);

test('work that fails while the rest is starting ends the service, and every part is stopped', async () => {
  const stopped: string[] = [];
  const running = runService(async (service) => {
    service.onStop(() => void stopped.push('server'));
    service.onStop(() => void stopped.push('node'));
    service.onStop(() => Promise.reject(new Error('the feed cannot stop')));
    service.dependOn(Promise.reject(new Error('the feed has failed')));
    await new Promise(() => undefined);
  });
  await expect(running).rejects.toThrow('the feed has failed');
  expect(stopped).toEqual(['node', 'server']);
});

test('a stop that fails is no clean end', async () => {
  const running = runService(async (service) => service.onStop(() => Promise.reject(new Error('the disk is full'))));
  await expect(running).rejects.toThrow('the disk is full');
});
