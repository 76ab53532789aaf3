/** What `exports` in package.json points to, by its name under dist/. */
export const LIBRARY_ENTRIES = {
  client: 'apps/library/src/client.ts',
  testing: 'apps/library/src/testing.ts',
  algorithms: 'apps/library/src/algorithms.ts',
  factors: 'apps/library/src/factors.ts',
};
