import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Worker } from 'node:worker_threads';
import { once } from 'node:events';
import { build, type Plugin } from 'esbuild';
import type { SimulationOptions } from './simulate';

const ROOT = fileURLToPath(new URL('../..', import.meta.url));
const MAX_SEEDS = 400;

/** A fault to plant: in a file of the product, one piece of text and what replaces it. */
export type Patch = readonly [path: string, from: string | RegExp, to: string];

const HUNT = `
  import { parentPort, workerData } from 'node:worker_threads';
  import { simulate } from './simulate';
  let missed = workerData.expected;
  for (let seed = 1; seed <= ${MAX_SEEDS} && missed.length > 0; seed++) {
    const { findings } = await simulate(seed, workerData);
    missed = missed.filter((pattern) => !findings.some(({ rule, message }) => pattern.test(rule + ': ' + message)));
  }
  parentPort.postMessage(missed);`;

/** Runs seeds on a patched copy of the product until each expected finding has come up. Gives those that never did. */
export async function missedFindings(
  faults: SimulationOptions['faults'],
  patches: readonly Patch[],
  expected: readonly RegExp[],
): Promise<RegExp[]> {
  const folder = await mkdtemp(join(tmpdir(), 'tranche-mutant-'));
  const outfile = join(folder, 'mutant.mjs');
  try {
    await build({
      stdin: { contents: HUNT, resolveDir: fileURLToPath(new URL('.', import.meta.url)) },
      bundle: true,
      platform: 'node',
      format: 'esm',
      outfile,
      plugins: [patching(await patchedSources(patches))],
    });
    const [missed] = await once(new Worker(outfile, { workerData: { faults, expected } }), 'message');
    return missed;
  } finally {
    await rm(folder, { recursive: true });
  }
}

async function patchedSources(patches: readonly Patch[]): Promise<Map<string, string>> {
  const sources = new Map<string, string>();
  for (const [name, from, to] of patches) {
    const path = join(ROOT, name);
    const source = sources.get(path) ?? (await readFile(path, 'utf8'));
    const patched = source.replace(from, to);
    if (patched === source) throw new Error(`${name} no longer has ${from}: plant the same fault in its new form`);
    sources.set(path, patched);
  }
  return sources;
}

function patching(sources: ReadonlyMap<string, string>): Plugin {
  return {
    name: 'patch',
    setup: ({ onLoad }) =>
      onLoad({ filter: /\.ts$/ }, ({ path }) =>
        sources.has(path) ? { contents: sources.get(path), loader: 'ts' } : undefined,
      ),
  };
}
