import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';

/** Found through the package's own name, which works from the sources, from dist and once installed. */
export const PACKAGE_ROOT = dirname(createRequire(import.meta.url).resolve('tranche-oms/package.json'));

export const DEMO_SCENARIO = join(PACKAGE_ROOT, 'examples', 'demo', 'scenario.yaml');
export const DEMO_MONITORING = join(PACKAGE_ROOT, 'examples', 'demo', 'monitoring.json');

export const CONSOLE_FILES = join(PACKAGE_ROOT, 'dist', 'console');
