import { rollup } from 'rollup';
import { dts } from 'rollup-plugin-dts';
import manifest from '../package.json' with { type: 'json' };
import { LIBRARY_ENTRIES } from './library-entries';

const installed = Object.keys(manifest.dependencies);

const bundle = await rollup({
  input: LIBRARY_ENTRIES,
  // The types of every library that users do not get are copied in.
  external: (id) => id.startsWith('node:') || installed.some((name) => id === name || id.startsWith(`${name}/`)),
  plugins: [dts({ tsconfig: 'tsconfig.json', respectExternal: true })],
  onwarn(warning) {
    if (warning.code === 'UNRESOLVED_IMPORT') throw new Error(warning.message);
  },
});
await bundle.write({
  dir: 'dist',
  chunkFileNames: 'chunks/types-[hash].d.ts',
  // From version 6, TypeScript loads Node's types only where they are asked for.
  banner: '/// <reference types="node" />',
});
