import { readdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { scratchFolder } from '../../../test/support/scratch';
import { readLineFile, writeLineFile } from './line-file';

async function linesOf(path: string) {
  const lines: string[] = [];
  for await (const line of readLineFile(path)) lines.push(line);
  return lines;
}

test('a file that is refused at its first line raises nothing more for damage further on', async () => {
  const folder = await scratchFolder();
  const [bad, good] = [join(folder, 'bad.gz'), join(folder, 'good.gz')];
  await writeFile(bad, gzipSync('{"version":99}\none\n').subarray(0, -6));
  await expect(linesOf(bad)).rejects.toThrow(`cannot read ${bad}`);
  await writeLineFile(good, ['one\ntwo\n']);
  expect(await linesOf(good)).toEqual(['one', 'two']);
});

test('a write that fails leaves no file', async () => {
  const folder = await scratchFolder();
  function* failing() {
    yield 'one\n';
    throw new Error('cut off');
  }
  await expect(writeLineFile(join(folder, 'lines.gz'), failing())).rejects.toThrow('cut off');
  await expect(writeLineFile(join(folder, 'missing', 'lines.gz'), failing())).rejects.toThrow('ENOENT');
  expect(await readdir(folder)).toEqual([]);
});
