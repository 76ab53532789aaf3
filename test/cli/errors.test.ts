import { expect, it } from 'vitest';
import { writeScenario } from '../support/backtests';
import { tranche } from '../support/processes';

it('an error that quotes a file sends no command to the terminal', async () => {
  const { path } = await writeScenario({ '\x1b[2J': 1 });
  const { code, stderr } = await tranche(['backtest', path]);
  expect([code, stderr]).toEqual([2, expect.stringContaining('\\u001b[2J: is not a known key')]);
});
