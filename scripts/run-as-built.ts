import { readFile } from 'node:fs/promises';
import { basename, resolve } from 'node:path';
import { fork } from 'node:child_process';
import { pathToFileURL } from 'node:url';
import { build, type Plugin } from 'esbuild';

// tsx names every closure as it is made, which slows the actors. This runs a script compiled as the product is.

const [entry, ...args] = process.argv.slice(2);
const outdir = resolve('node_modules', '.cache', 'as-built', basename(resolve(entry!, '..')));

const keepSourceLocations: Plugin = {
  name: 'keep-source-locations',
  setup: (builder) =>
    builder.onLoad({ filter: /\.ts$/ }, async ({ path }) => ({
      loader: 'ts',
      contents: (await readFile(path, 'utf8')).replaceAll('import.meta.url', JSON.stringify(pathToFileURL(path))),
    })),
};

await build({
  entryPoints: { main: entry! },
  outdir,
  outExtension: { '.js': '.mjs' },
  bundle: true,
  splitting: true,
  packages: 'external',
  format: 'esm',
  platform: 'node',
  plugins: [keepSourceLocations],
  logLevel: 'warning',
});

fork(resolve(outdir, 'main.mjs'), args, { execArgv: [], stdio: 'inherit' }).on('exit', (code) =>
  process.exit(code ?? 1),
);
