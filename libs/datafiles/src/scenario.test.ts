import { afterAll, describe, expect, it } from 'vitest';
import { loadScenario } from './scenario';
import { TestFiles } from '../../../test/support/data-files';

const files = new TestFiles();
afterAll(() => files.remove());

const ABC = { venue: 'sim', symbol: 'ABC' };
const instruments = [{ ...ABC, tickSize: '0.01', lotSize: '1' }];
const load = (text, extension = 'json') =>
  loadScenario(
    files.write(typeof text === 'string' ? text : JSON.stringify({ instruments, ...text }), `scenario.${extension}`),
  );

describe('a scenario file', () => {
  it('is told apart from a data file given in its place', async () => {
    await expect(load('time,price,quantity\n1,2,3', 'csv')).rejects.toThrow('scenario.csv is not a scenario');
  });

  it('keeps symbols and long decimals in YAML as written, and resolves paths beside itself', async () => {
    const module = files.write('', 'mine.mjs');
    const scenario = await load(
      `instruments: [{ venue: sz, symbol: 000001, tickSize: 0.01, lotSize: 100 }]
data: [{ path: days/*.csv, date: 2026-03-02 }]
algorithms: [mine.mjs]
commands:
  - { at: 2026-03-02 09:30:00+0800, submit: { id: 1e3, symbol: 000001, quantity: 0.12345678901234567891, slices: 5 } }
  - kill:`,
      'yaml',
    );
    expect(scenario.setup.instruments[0]).toMatchObject({ symbol: '000001', tickSize: '0.01' });
    expect(scenario).toMatchObject({
      data: [{ path: files.path('days/*.csv'), date: '2026-03-02' }],
      algorithms: [module],
    });
    const body = { id: '1e3', symbol: '000001', quantity: '0.12345678901234567891', slices: 5 };
    expect(scenario.commands).toEqual([
      { at: Date.parse('2026-03-02T01:30Z') * 1000, name: 'submit', body },
      { name: 'kill', body: null },
    ]);
  });

  it('takes a number under "columns" in YAML for a position, whatever the field', async () => {
    const text = 'instruments: []\ndata: [{ path: a.csv, symbol: 7, columns: { venue: 2, symbol: 3 } }]';
    expect((await load(text, 'yaml')).data).toMatchObject([{ symbol: '7', columns: { venue: 2, symbol: 3 } }]);
  });

  it('keeps long numbers in JSON exact', async () => {
    const { commands } = await load(
      '{"instruments":[],"commands":[{"amend":{"quantity":9007199254740993,"note":"1.00000000000000000001 {"}}]}',
    );
    expect(commands[0].body).toEqual({ quantity: '9007199254740993', note: '1.00000000000000000001 {' });
  });

  it.each([
    [{ comands: [] }, 'scenario.json: comands: is not a known key'],
    [{ instruments: [{ ...ABC, lotSize: 1 }] }, 'instruments[0].tickSize: is missing'],
    [{ data: [{ path: 'a', timezone: 'Mars' }] }, 'data[0].timezone: must be an IANA time zone'],
    [{ data: [{ path: 'a', columns: { time: 0 } }] }, 'counted from 1'],
    [{ commands: [{ pause: {}, resume: {} }] }, 'commands[0]: needs exactly one of'],
    [
      { positions: [{ venue: 'sim', symbol: 'X', quantity: 1 }] },
      'positions[0]: X on sim is not among the instruments',
    ],
    [{ algorithms: ['gone.mjs'] }, 'algorithms[0]: there is no file'],
    ['{"seed":1,\n"seed":2}', 'line 2 repeats the key "seed"'],
    ['{"seed":1,\n}', 'is not valid JSON'],
    ['['.repeat(100_000), 'nested more than 32 deep'],
  ])('is refused with the place of the fault, case %#', async (text, message) => {
    await expect(load(text)).rejects.toMatchObject({ name: 'InputError', message: expect.stringContaining(message) });
  });

  it('refuses YAML that is too large, too deep or expands without end', async () => {
    await expect(load('# padding\n'.repeat(1e6), 'yaml')).rejects.toThrow('larger than 8 MB');
    await expect(load(`${'['.repeat(40)}${']'.repeat(40)}`, 'yaml')).rejects.toThrow('nested more than');
    const levels = Array.from(
      { length: 12 },
      (_, level) => `k${level + 1}: &k${level + 1} [${Array(9).fill(`*k${level}`)}]`,
    );
    await expect(load(['k0: &k0 [x]', ...levels].join('\n'), 'yaml')).rejects.toThrow(/alias/i);
  });
});

describe('a volume profile', () => {
  const weightsOf = async (text, rest = {}) => {
    const { setup } = await load({ profiles: [{ ...ABC, path: files.write(text) }], ...rest });
    return Object.fromEntries(
      setup.profiles[0].weights.flatMap((weight, minute) => (weight ? [[minute, weight]] : [])),
    );
  };
  const TRADES = 'time,price,quantity\n2026-03-01 09:30:10,1,2\n2026-02-28 09:30:59,1,3\n2026-03-02 00:00:00,1,99';

  it('is read from a table however it was saved', async () => {
    expect(await weightsOf('My profile\r\nWeight;Minute\r\n\r\n1,5;9:30\r\n2;1:00:00 PM\r\n')).toEqual({
      570: 1.5,
      780: 2,
    });
  });

  it('is refused if its minutes look like UTC, unless it names a zone', async () => {
    const us = { instruments: [{ ...instruments[0], calendar: 'us-equity' }] };
    const inUtc = 'minute,weight\n14:30,3\n18:00,1\n20:59,4';
    await expect(weightsOf(inUtc, us)).rejects.toThrow(
      'fit the hours of us-equity in UTC, but not in America/New_York',
    );
    const profiles = [{ ...ABC, path: files.write(inUtc), timezone: 'UTC' }];
    expect((await load({ ...us, profiles })).setup.profiles).toMatchObject([{ timezone: 'UTC' }]);
    expect(await weightsOf('minute,weight\n09:30,1\n16:00,2', us)).toEqual({ 570: 1, 960: 2 });
  });

  it('names a broken row of a table', async () => {
    await expect(weightsOf('minute,weight\n09:30,1\n24:00,1')).rejects.toThrow('row 3: the minute is "24:00"');
    await expect(weightsOf('minute,weight\n09:30,1\n9:30,1')).rejects.toThrow('row 3: 9:30 appears twice');
    await expect(weightsOf('minute,weight\n09:30,')).rejects.toThrow('row 2: the weight is ""');
  });

  it("is built only from days before the first of the data, in the calendar's zone", async () => {
    const data = [{ path: files.write('time,price,quantity\n2026-03-03 09:30,1,1\n2026-03-02 07:00,1,1') }];
    expect(await weightsOf(TRADES, { data, instruments: [{ ...instruments[0], calendar: 'cn-a-share' }] })).toEqual({
      570: 5,
    });
  });

  it('is refused when only the future is left', async () => {
    const commands = [{ at: '2026-02-28T23:00:00Z', kill: {} }];
    await expect(weightsOf(TRADES, { commands })).rejects.toThrow(
      "no volume for ABC on sim before 2026-02-28, the scenario's first day",
    );
  });

  it('spreads a longer candle over its minutes', async () => {
    const candle = (minute, volume) => `${Date.UTC(2026, 2, 1, 0, minute)},1,1,1,1,${volume},0,0,0,0,0,0\n`;
    expect(await weightsOf(candle(0, 4) + candle(2, 6))).toEqual({ 0: 2, 1: 2, 2: 3, 3: 3 });
  });
});
