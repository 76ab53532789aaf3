import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';
import tsconfig from './tsconfig.base.json' with { type: 'json' };

const alias = Object.fromEntries(
  Object.entries(tsconfig.compilerOptions.paths).map(([name, [path]]) => [
    name,
    fileURLToPath(new URL(path, import.meta.url)),
  ]),
);

const project = (name: string, include: string[]) => ({ extends: true as const, test: { name, include } });

export default defineConfig({
  resolve: { alias },
  test: {
    // Generous on purpose: a slow machine must not fail a test, and no test asserts a time.
    testTimeout: 120_000,
    hookTimeout: 300_000,
    // Cluster tests mostly wait, so every core can take a file.
    maxWorkers: '100%',
    globalSetup: 'test/support/install-server.ts',
    projects: [
      project('unit', ['{apps,libs}/*/src/**/*.test.ts', 'test/{scenario,simulation,audit}/**/*.test.ts']),
      project('system', ['test/{cli,cluster}/**/*.test.ts']),
      project('browser', ['test/browser/**/*.test.ts']),
      project('real-data', ['test/real-data/**/*.test.ts']),
      project('venues', ['test/venues/**/*.test.ts']),
      project('install', ['test/install/**/*.test.ts']),
    ],
  },
});
