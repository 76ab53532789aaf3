import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { InputError, messageOf } from '@tranche/contracts';
import { PACKAGE_ROOT } from '../bundled';

/** Hands `take` each module's default export, as a list. What either throws is blamed on that module. */
export async function importEach(paths: readonly string[], take: (exported: unknown[]) => void): Promise<void> {
  for (const path of paths) {
    try {
      const module = (await import(pathToFileURL(resolve(path)).href)) as { default?: unknown };
      take([module.default].flat());
    } catch (error) {
      // Node's own message would send the user to the registry, where that name is not this package.
      const lacksUs = messageOf(error).startsWith("Cannot find package 'tranche-oms'");
      const cause = lacksUs
        ? `it imports Tranche, so run "npm install ${PACKAGE_ROOT}" in its folder`
        : messageOf(error);
      throw new InputError(`${path}: ${cause}`);
    }
  }
}
