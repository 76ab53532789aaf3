import { mkdir, readdir, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { parseArgs } from 'node:util';
import { build, type Plugin } from 'esbuild';
import { buildConsole, CONSOLE_FOLDER, isConsoleCurrent } from './build-console';
import { LIBRARY_ENTRIES } from './library-entries';
import { licencesOf } from './licences';

const CHUNKS = join('dist', 'chunks');
const FIX_DICTIONARY = 'node_modules/jspurefix/data/FIX44.xml';
const REPORT_PAGE = 'libs/reports/src/page/browser';

const { values } = parseArgs({ options: { prune: { type: 'boolean' } } });

// Every message is in English. zod's other languages are nearly half of it, and would be parsed at each start.
const zodInEnglish: Plugin = {
  name: 'zod-in-english',
  setup: (builder) =>
    builder.onLoad({ filter: /zod.v4.locales.index\.js$/ }, () => ({
      contents: "export { default as en } from './en.js';",
    })),
};

const { outputFiles, metafile } = await build({
  entryPoints: { tranche: 'apps/cli/src/main.ts', ...LIBRARY_ENTRIES },
  outdir: 'dist',
  bundle: true,
  // Each command loads only the chunks that it uses, and the CLI and the libraries share one copy of each module.
  splitting: true,
  chunkNames: 'chunks/[name]-[hash]',
  format: 'esm',
  platform: 'node',
  target: 'node20.19',
  external: ['@duckdb/node-bindings', 'pino'],
  plugins: [zodInEnglish],
  alias: { mathjs: './scripts/without-mathjs.ts' },
  // Bundled CommonJS libraries call require() for Node's own modules.
  banner: {
    js: "import { createRequire as requireFrom } from 'node:module'; const require = requireFrom(import.meta.url);",
  },
  logLevel: 'warning',
  metafile: true,
  write: false,
});

// What draws a report in the browser; every report holds a copy.
const reportPage = await build({
  entryPoints: ['main.ts', 'style.css'].map((file) => ({ in: join(REPORT_PAGE, file), out: 'report-page' })),
  outdir: 'dist',
  bundle: true,
  minify: true,
  banner: { js: '/* Includes uPlot, Copyright (c) Leon Sorokin, under the MIT licence. */' },
  write: false,
});
outputFiles.push(...reportPage.outputFiles);

const licences = { path: join('dist', 'LICENCES.txt'), text: licencesOf(Object.keys(metafile.inputs)) };
const fixDictionary = { path: join('dist', 'FIX44.xml'), text: await readFile(FIX_DICTIONARY, 'utf8') };
const consoleFiles = values.prune || !(await isConsoleCurrent()) ? await buildConsole() : [];
const files = [...outputFiles, fixDictionary, licences, ...consoleFiles];

async function replace({ path, text }: (typeof files)[number]): Promise<void> {
  const draft = `${path}.${process.pid}.new`;
  await writeFile(draft, text, { mode: typeof text === 'string' && text.startsWith('#!') ? 0o755 : 0o644 });
  await rename(draft, path);
}

// A running process loads chunks late. They are named by content, and are in place before any entry names them.
const chunks = files.filter(({ path }) => path.includes(CHUNKS));
for (const folder of [CHUNKS, CONSOLE_FOLDER]) await mkdir(folder, { recursive: true });
await Promise.all(chunks.filter(({ path }) => !existsSync(path)).map(replace));
await Promise.all(files.filter((file) => !chunks.includes(file)).map(replace));

if (values.prune) {
  const current = new Set(['chunks', 'console', ...files.map(({ path }) => basename(path))]);
  const stale = (await readdir('dist', { recursive: true })).filter((path) => !current.has(basename(path)));
  await Promise.all(stale.map((path) => rm(join('dist', path), { recursive: true, force: true })));
}
