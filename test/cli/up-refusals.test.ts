import { join } from 'node:path';
import { expect, it } from 'vitest';
import { writeScenario } from '../support/backtests';
import { ANY_PORTS, startService, tranche } from '../support/processes';

it('names the cause when a start fails after the server is up', async () => {
  const [first, second] = await Promise.all([writeScenario({}), writeScenario({}, { symbol: 'XYZ' })]);
  const flags = ['--store', join(first.folder, 'store'), ...ANY_PORTS];
  await (await startService(['up', first.path, ...flags])).stop();

  const { code, stderr } = await tranche(['up', second.path, ...flags]);
  expect(stderr).toMatch(/\nerror: the store may hold orders for ABC on sim.*\n$/);
  expect(code).toBe(2);
});
