import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { writeScenario } from '../support/backtests';
import { tranche } from '../support/processes';
import { scratchFolder } from '../support/scratch';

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
