import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { scratchFolder } from '../../../test/support/scratch';
import { OutputFolder } from './output-folder';

it('replaces nothing when the last file fails half way', async () => {
  async function* lines(run) {
    yield Buffer.from(run);
    if (run === 'run 2') throw new Error('out of luck');
  }
  const path = await scratchFolder();
  const folder = await OutputFolder.claim(path, [
    { name: 'first', mark: /run/, content: (run) => run },
    { name: 'last', mark: /run/, content: lines },
  ]);
  await folder.write('run 1');
  await expect(folder.write('run 2')).rejects.toThrow('out of luck');

  expect((await readdir(path)).sort()).toEqual(['first', 'last']);
  for (const name of ['first', 'last']) expect(await readFile(join(path, name), 'utf8')).toBe('run 1');
});
