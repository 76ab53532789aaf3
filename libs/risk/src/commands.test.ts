import { expect, test } from 'vitest';
import { KILL_SWITCH_ADDRESS, parseRiskCommand } from '.';

test('show goes to a portfolio if it names one, and a kill always to the switch', () => {
  expect(parseRiskCommand('show', {})).toMatchObject({ to: KILL_SWITCH_ADDRESS });
  expect(parseRiskCommand('show', { portfolio: 7 })).toMatchObject({ to: 'portfolio/7' });
  expect(parseRiskCommand('kill', { portfolio: 'a' })).toMatchObject({
    to: KILL_SWITCH_ADDRESS,
    message: { portfolio: 'a' },
  });
});

test('limits go to the default portfolio, and null removes one', () => {
  expect(parseRiskCommand('limits', { limits: { maxDailyLoss: 5e3, maxOpenNotional: null } })).toEqual({
    ok: true,
    to: 'portfolio/default',
    message: { type: 'limits', limits: { maxDailyLoss: '5000', maxOpenNotional: null } },
  });
});

test.each([
  ['kill', { portfolo: 'a' }, 'portfolo: is not a known field'],
  ['limits', { limits: {} }, 'limits: must name at least one limit'],
  ['limits', { limits: { maxDailyLoss: -5 } }, 'limits.maxDailyLoss: must be above 0'],
  ['limits', {}, 'limits: is required'],
] as const)('%s refuses %j', (name, body, message) => {
  expect(parseRiskCommand(name, body)).toMatchObject({ error: { code: 'invalid_request', message } });
});
