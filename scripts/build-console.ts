import { statSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import type { Rolldown } from 'vite';
import { licencesOf } from './licences';

const ROOT = join('apps', 'console');
export const CONSOLE_FOLDER = join('dist', 'console');

const changedAt = (path: string): number => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

/** The page takes only types from the other projects, so nothing else can make it stale. */
export async function isConsoleCurrent(): Promise<boolean> {
  const sources = (await readdir(ROOT, { recursive: true })).map((path) => join(ROOT, path));
  const builtAt = changedAt(join(CONSOLE_FOLDER, 'console.js'));
  return [...sources, 'package-lock.json', import.meta.filename].every((path) => changedAt(path) < builtAt);
}

/** One file of each type, under the names that a node serves. */
export async function buildConsole(): Promise<{ path: string; text: string | Uint8Array }[]> {
  const { build } = await import('vite');
  process.env['NODE_ENV'] = 'production';
  const { output } = (await build({
    root: ROOT,
    base: './',
    configFile: false,
    logLevel: 'warn',
    build: {
      write: false,
      assetsInlineLimit: 0,
      modulePreload: false,
      reportCompressedSize: false,
      chunkSizeWarningLimit: 1_000,
      cssTarget: ['chrome123', 'firefox120', 'safari17.5'],
      rolldownOptions: { output: { entryFileNames: 'console.js', assetFileNames: 'console[extname]' } },
    },
  })) as Rolldown.RolldownOutput;
  const licences = licencesOf([...output[0].moduleIds, 'node_modules/@fontsource-variable/inter']);
  return [
    ...output.map((file) => ({ name: file.fileName, text: file.type === 'chunk' ? file.code : file.source })),
    { name: 'LICENCES.txt', text: licences },
  ].map(({ name, text }) => ({ path: join(CONSOLE_FOLDER, name), text }));
}
