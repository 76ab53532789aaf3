// npm run bench:peers [-- NAME…]. NautilusTrader's newest releases need Python 3.12: name an interpreter in PYTHON.
import { execFileSync } from 'node:child_process';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { folderOf, markerOf, NPM_PEERS, PYPI_PEERS } from './catalog';

const run = (program: string, ...args: string[]): unknown => execFileSync(program, args, { stdio: 'inherit' });

function fromNpm(folder: string, packages: string[]): void {
  // Restate's only install script reports the install to a third party.
  run('npm', 'install', '--prefix', folder, '--ignore-scripts', '--no-audit', '--no-fund', ...packages);
}

function fromPypi(folder: string, packages: string[]): void {
  run(process.env.PYTHON ?? 'python3', '-m', 'venv', folder);
  const flags = ['--quiet', '--disable-pip-version-check', '--no-compile', '--only-binary', ':all:'];
  run(`${folder}/bin/pip`, 'install', ...flags, ...packages);
}

const peers = new Map([
  ...Object.entries(NPM_PEERS).map(([name, packages]) => [name, { packages, install: fromNpm }] as const),
  ...Object.entries(PYPI_PEERS).map(([name, packages]) => [name, { packages, install: fromPypi }] as const),
]);
const wanted = process.argv.slice(2);
const unknown = wanted.find((name) => !peers.has(name));
if (unknown) throw new Error(`There is no peer "${unknown}". Choose from: ${[...peers.keys()].join(', ')}`);

for (const name of wanted.length > 0 ? wanted : peers.keys()) {
  const { packages, install } = peers.get(name)!;
  rmSync(folderOf(name), { recursive: true, force: true });
  mkdirSync(folderOf(name), { recursive: true });
  try {
    install(folderOf(name), packages);
    writeFileSync(markerOf(name), '');
    console.log(`${name}: installed`);
  } catch (error) {
    console.error(`${name}: not installed. ${(error as Error).message}`);
    process.exitCode = 1;
  }
}
