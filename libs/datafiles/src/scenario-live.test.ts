import { expect, test } from 'vitest';
import { completeLive } from './scenario-live';

const instrument = { venue: 'binance', symbol: 'ETH/USDT' };
const scenario = { instruments: [instrument], live: [{ venue: 'binance' }] };
const complete = (changes: object) =>
  completeLive({ ...scenario, ...changes }, 'live.yaml', async () => (given) => ({ tickSize: 1, ...given }));

test('completes the instruments, and keeps nothing of the sources', async () => {
  expect(await complete({ seed: 7 })).toEqual({ instruments: [{ ...instrument, tickSize: 1 }], seed: 7 });
});

test('a command that reads files says how a live scenario is run', async () => {
  await expect(completeLive(scenario, 'live.yaml')).rejects.toThrow(/tranche record/);
});

test.each([
  [{ data: [{ path: 'books.csv' }] }, /data: cannot be mixed with "live"/],
  [{ live: [{ venue: 'kraken' }] }, /live\[0\]: no instrument has the venue kraken.* have binance/],
  [{ live: [{ venue: 'binance', urls: { public: null } }] }, /urls.*must be an http/],
  [{ live: [{ venue: 'binance' }, { venue: 'binance' }] }, /lists a venue twice/],
  [{ live: [{ venue: 'binance', apiKey: 'x' }] }, /apiKey: is not a known key/],
  [{ live: [{ venue: 'binance', urls: { ws: { spot: 'localhost' } } }] }, /urls.*must be an http/],
  [{ commands: [{ lift: {} }] }, /commands\[0\]: needs "at"/],
])('refuses %j', async (changes, message) => {
  await expect(complete(changes)).rejects.toThrow(message);
});
