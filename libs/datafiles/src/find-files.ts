import { statSync } from 'node:fs';
import { dirname, relative, resolve, sep } from 'node:path';
import { InputError } from '@tranche/contracts';

function kindOf(path: string): 'file' | 'folder' | 'stream' | undefined {
  try {
    const found = statSync(path);
    return found.isFile() ? 'file' : found.isDirectory() ? 'folder' : 'stream';
  } catch {
    return undefined;
  }
}

/** The file at a path, or the files that it matches as a glob, in order of name. */
export async function findFiles(pattern: string): Promise<string[]> {
  const path = resolve(pattern);
  const kind = kindOf(path);
  if (kind === 'file') return [path];
  if (kind === 'folder') throw new InputError(`${path} is a folder; name its files, as in ${path}${sep}*.csv`);
  if (kind === 'stream') throw new InputError(`${path} is a pipe or a device; save its data to a file first`);
  // A folder that exists is taken as written, even if it is called "data (copy)".
  let cwd = dirname(path);
  while (!kindOf(cwd) && cwd !== dirname(cwd)) cwd = dirname(cwd);
  const { glob } = await import('tinyglobby');
  const files = await glob(relative(cwd, path).replaceAll(sep, '/'), { cwd, absolute: true, expandDirectories: false });
  if (files.length === 0) throw new InputError(`${path}: no such file; check the path`);
  return files.sort();
}

/** Overlapping globs name a file twice without anyone seeing it. */
export async function assertListedOnce(patterns: readonly string[]): Promise<void> {
  const seen = new Set<string>();
  for (const path of (await Promise.all(patterns.map(findFiles))).flat()) {
    if (seen.has(path)) throw new InputError(`${path} is listed twice, which would count it twice; name it once`);
    seen.add(path);
  }
}
