import { build } from 'esbuild';

await build({
  entryPoints: { tranche: 'apps/cli/src/main.ts' },
  outdir: 'dist',
  bundle: true,
  // Each command loads only the chunks that it uses.
  splitting: true,
  format: 'esm',
  platform: 'node',
  target: 'node20.19',
  external: ['@duckdb/node-api', '@duckdb/node-bindings', 'pino'],
  // Bundled CommonJS libraries call require() for Node's own modules.
  banner: {
    js: "import { createRequire as requireFrom } from 'node:module'; const require = requireFrom(import.meta.url);",
  },
  logLevel: 'warning',
});
