import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { open, writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, it } from 'vitest';
import { ABC, writeScenario } from '../support/backtests';
import { CLI, tranche } from '../support/processes';
import { scratchFolder } from '../support/scratch';

const TRADES = resolve('examples/data/trades.csv.gz');

it('an error that quotes a file sends no command to the terminal', async () => {
  const { path } = await writeScenario({ '\x1b[2J': 1 });
  const { code, stderr } = await tranche(['backtest', path]);
  expect([code, stderr]).toEqual([2, expect.stringContaining('\\u001b[2J: is not a known key')]);
});

it('a module outside a project is told how to install Tranche from its folder', async () => {
  const cwd = await scratchFolder();
  await writeFile(join(cwd, 'own.mjs'), "import 'tranche-oms/algorithms';");
  const { code, stderr } = await tranche(['schema', '--algorithms', 'own.mjs'], { cwd });
  expect([code, stderr]).toEqual([2, expect.stringContaining(`run "npm install ${process.cwd()}"`)]);
});

it('a count of skipped rows that quotes a file sends no command to the terminal', async () => {
  const cwd = await scratchFolder();
  const rows = ['sim', '\x1b[2J'].map((venue) => `2026-03-02T14:30:00Z,${venue},ABC,10,5\n`);
  await writeFile(join(cwd, 'trades.csv'), `time,venue,symbol,price,quantity\n${rows.join('')}`);
  const scenario = { instruments: [{ ...ABC, tickSize: 1, lotSize: 1 }], data: [{ path: 'trades.csv' }] };
  await writeFile(join(cwd, 'scenario.json'), JSON.stringify(scenario));
  expect((await tranche(['factors', 'scenario.json'], { cwd })).stderr).toContain('another venue, "\\u001b[2J"');
});

it.each([
  ['factors', '--trades', TRADES],
  ['profile', TRADES, '--symbol', 'ABC'],
  ['generate', '--out', 'data', '--snapshots', '5'],
])('%s ends quietly when its reader has left', async (...args) => {
  const child = spawn(process.execPath, [CLI, ...args], { cwd: await scratchFolder() });
  child.stdout.destroy();
  const [stderr, [code]] = await Promise.all([text(child.stderr), once(child, 'exit')]);
  expect({ code, stderr }).toEqual({ code: 0, stderr: expect.not.stringContaining('EPIPE') });
});

it.each([['backtest', resolve('examples/algorithms/twap.yaml')], ['report', TRADES], ['schema'], ['chart']])(
  '%s fails with a message when its result cannot be written',
  async (...args) => {
    const path = join(await scratchFolder(), 'result');
    await writeFile(path, '');
    const readOnly = await open(path);
    const child = spawn(process.execPath, [CLI, ...args], { stdio: ['ignore', readOnly.fd, 'pipe'] });
    const [stderr, [code]] = await Promise.all([text(child.stderr), once(child, 'exit')]);
    await readOnly.close();
    expect({ code, stderr }).toEqual({ code: 2, stderr: expect.stringContaining('error: cannot write the result') });
  },
);
