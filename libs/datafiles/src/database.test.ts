import { existsSync, readdirSync } from 'node:fs';
import { expect, it, onTestFinished, vi } from 'vitest';
import { withConnection } from './database';

it('removes what an unfinished sort has spilled when the process exits', async () => {
  const once = vi.spyOn(process, 'once');
  onTestFinished(() => once.mockRestore());
  const folder = await withConnection('UTC', async (connection) => {
    await connection.run("SET threads = 1; SET memory_limit = '40MB'");
    const [[setting]] = (await connection.runAndReadAll("SELECT current_setting('temp_directory')")).getRows();
    await (await connection.stream('SELECT i, hash(i) AS h FROM range(3000000) AS t(i) ORDER BY h')).fetchChunk();
    expect(readdirSync(String(setting))).not.toEqual([]);
    return String(setting);
  });
  for (const [event, listener] of once.mock.calls) if (event === 'exit') listener();
  expect(existsSync(folder)).toBe(false);
});
