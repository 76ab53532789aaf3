import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { cp, mkdtemp, readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import manifest from '../../package.json' with { type: 'json' };
import { connected, eventually, litState, openConsole, shows } from '../browser/desk';
import { CHROMIUM, launchBrowser } from '../support/browser';
import { startService } from '../support/processes';

const SLOW_MS = 900_000;
const MARKET = { venue: 'sim', symbol: 'ABC' };
// Under `npm run`, these would point the inner npm, and its search for programs, at the checkout.
const env = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^npm_(package|lifecycle|config_(local_)?prefix)/.test(name)),
);
env.PATH = env.PATH.split(':')
  .filter((folder) => !folder.includes('node_modules'))
  .join(':');

async function run(cwd: string, command: string, ...args: string[]) {
  return promisify(execFile)(command, args, { cwd, env, maxBuffer: 2 ** 26 }).catch((error) => {
    throw new Error(`${error.message}\n${error.stdout}`);
  });
}

let root: string;
let clone: string;

// The working tree becomes a repository of its own, so uncommitted changes are tested and the checkout's dist is left alone.
beforeAll(async () => {
  root = await mkdtemp(join(tmpdir(), 'tranche-install-'));
  clone = join(root, 'clone');
  const { stdout } = await run('.', 'git', 'ls-files', '-z', '--cached', '--others', '--exclude-standard');
  for (const file of stdout.split('\0').filter(existsSync)) await cp(file, join(clone, file));
  await run(clone, 'git', 'init');
  await run(clone, 'git', 'add', '.');
  await run(clone, 'git', '-c', 'user.name=test', '-c', 'user.email=test@example.invalid', 'commit', '-m', 'Test');
}, SLOW_MS);

afterAll(() => rm(root, { recursive: true, force: true }), SLOW_MS);

async function tarball() {
  await run(clone, 'npm', 'ci', '--engine-strict', '--prefer-offline', '--no-audit');
  expect((await run(clone, 'node', 'dist/tranche.js', '--help')).stdout).toContain('backtest');
  await writeFile(join(clone, 'dist/chunks/stale.js'), '');
  await run(clone, 'npm', 'pack', '--pack-destination', root);
  return join(
    root,
    (await readdir(root)).find((name) => name.endsWith('.tgz')),
  );
}

describe.each([
  ['npm pack', tarball],
  ['a git URL', async () => `git+file://${clone}`],
])('installed from %s', (_, source) => {
  let project: string;
  let installed: string;
  let cli: string;
  const tranche = (...args: string[]) => run(project, cli, ...args);
  const read = (path: string) => readFile(join(project, path), 'utf8');

  async function startDemo() {
    const args = ['up', '--demo', '--store', await mkdtemp(join(root, 'store-')), '--port', '0', '--http-port', '0'];
    const up = await startService(args, { cwd: project, cli });
    onTestFinished(async () => void (await up.stop()));
    return up;
  }

  async function backtestOwn(name: string, scenario: object) {
    const data = ['books', 'trades'].map((kind) => ({ path: join(installed, `examples/data/${kind}.csv.gz`) }));
    const instruments = [{ ...MARKET, tickSize: '0.01', lotSize: '1' }];
    await writeFile(join(project, `${name}.json`), JSON.stringify({ instruments, data, ...scenario }));
    await tranche('backtest', `${name}.json`, '--out', name);
  }

  beforeAll(async () => {
    project = await mkdtemp(join(root, 'project-'));
    installed = join(project, 'node_modules/tranche-oms');
    cli = join(project, 'node_modules/.bin/tranche');
    await writeFile(join(project, 'package.json'), '{"type": "module"}');
    const packages = [await source(), `@types/node@${manifest.devDependencies['@types/node']}`];
    await run(project, 'npm', 'install', '--engine-strict', '--prefer-offline', '--no-audit', ...packages);
    await cp('test/install/project', project, { recursive: true });
    // The programs use all four entry points. Each expects a type error too, which an `any` would not give.
    await run(project, 'node', resolve('node_modules/typescript/bin/tsc'));
  }, SLOW_MS);

  it("tests a user's algorithms with the kit", async () => {
    expect((await run(project, 'node', 'story.js')).stdout).toBe('Placed 30\n');
  });

  it('runs a backtest on a bundled example', async () => {
    const { stdout } = await tranche('backtest', join(installed, 'examples/algorithms/twap.yaml'), '--out', 'out');
    expect(stdout).toContain('Placed');
    expect(await readdir(join(project, 'out'))).toEqual(expect.arrayContaining(['orders.json', 'report.html']));
  });

  it("runs a user's algorithm in the CLI, on the same zod, Decimal and InputError", async () => {
    const order = { ...MARKET, side: 'buy', quantity: 30, durationSeconds: 60 };
    const commands = [10, 0].map((clip) => ({
      submit: { ...order, id: `clip-${clip}`, algo: { type: 'nibble', clip } },
    }));
    await backtestOwn('own', { commands, algorithms: ['nibble.js'] });
    expect(JSON.parse(await read('own/orders.json'))).toMatchObject([{ state: 'Placed', childCount: 3 }]);
    expect(await read('own/replies.jsonl')).toContain('algo.clip: must be above 0');
    expect((await tranche('schema', 'order.submit', '--algorithms', 'nibble.js')).stdout).toContain('"nibble"');
  });

  it("trades on an ONNX model of a user's factor", async () => {
    const features = ['largestTrade2m', 'bookImbalance', 'return1m'];
    const models = [{ path: resolve('libs/signals/fixtures/network.onnx'), features }];
    const strategy = { name: 'net', models, buyAbove: 0, sellBelow: 0, order: { quantity: 1 }, maxPosition: 100 };
    await backtestOwn('model', { factors: { modules: ['largest.js'] }, strategies: [strategy] });
    expect(await read('model/signals.csv')).toContain(',Placed,');
  });

  it('runs the demo, and its client and CLI reach it', async () => {
    const { natsUrl } = await startDemo();
    expect((await run(project, 'node', 'trade.js', natsUrl)).stdout).toBe('Terminate not_found\n');
    expect((await tranche('order', 'show', 'installed', '--servers', natsUrl)).stdout).toContain('Terminate');
  });

  it.skipIf(!CHROMIUM)("shows the demo's orders in the console, and pauses one", async () => {
    const { httpUrl, natsUrl } = await startDemo();
    const browser = await launchBrowser();
    onTestFinished(() => browser.close());
    const page = await openConsole(browser, httpUrl);
    await connected(page);
    await shows(page, 'Parent orders', 'abc-basis');
    await page.getByText('abc-twap').click();
    await eventually(() => litState(page)).toBe('Placing');
    await page.getByRole('button', { name: 'Pause' }).click();
    await eventually(() => litState(page)).toBe('Pause');
    const { stdout } = await tranche('order', 'show', 'abc-twap', '--json', '--servers', natsUrl);
    expect(JSON.parse(stdout).state).toBe('Pause');
  });

  it('holds no stale file, and depends on just what it imports', async () => {
    const files = (await readdir(join(installed, 'dist'), { recursive: true })).filter((file) =>
      /\.(js|ts)$/.test(file),
    );
    expect(files).not.toContain('chunks/stale.js');
    const code = (await Promise.all(files.map((file) => readFile(join(installed, 'dist', file), 'utf8')))).join('\n');
    const { dependencies } = JSON.parse(await readFile(join(installed, 'package.json'), 'utf8'));
    const isImported = (name: string) =>
      new RegExp(`(^(import|export) .* from |import\\(|\\.resolve\\(|require\\d*\\()['"]${name}['"/]`, 'm').test(code);
    expect(Object.keys(dependencies).filter((name) => !isImported(name))).toEqual([]);
  });
});
