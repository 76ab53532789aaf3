import { MemoryKeyValue } from '@tranche/runtime';
import { expect, test, vi } from 'vitest';
import { ensureCluster, NOTHING_DEPLOYED, writeDeployment } from './deployment';

test('a node that starts on a stale read still gets the latest settings', async () => {
  const control = new MemoryKeyValue();
  await ensureCluster(control, 2);
  const stale = await control.get('cluster');
  const id = await writeDeployment(control, NOTHING_DEPLOYED);
  vi.spyOn(control, 'get').mockResolvedValueOnce(stale);
  expect(await ensureCluster(control, 4)).toMatchObject({ shardCount: 2, deployment: { id } });
});
