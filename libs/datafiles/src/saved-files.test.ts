import { gzipSync } from 'node:zlib';
import { afterAll, describe, expect, it } from 'vitest';
import { readEvents, TestFiles } from '../../../test/support/data-files';

const files = new TestFiles();
afterAll(() => files.remove());

const HEADER = 'time,symbol,price,quantity,side';
const ONE = '2026-03-13T14:30:00Z,ABC,10.5,1200,buy';
const TWO = '2026-03-13T14:30:01Z,ABC,10.25,3,sell';
const CLEAN = `${HEADER}\n${ONE}\n${TWO}\n`;
const EXPECTED = ['2026-03-13T14:30:00.000Z ABC buy 10.5x1200', '2026-03-13T14:30:01.000Z ABC sell 10.25x3'];
const SEMICOLONS = CLEAN.replaceAll(',', ';').replaceAll('.', ',');

const read = async (text, source = {}, instrument = {}) =>
  (await readEvents([{ path: files.write(text), ...source }], [instrument])).lines;

describe('a file as people save it gives the clean result', () => {
  it.each([
    ['semicolons and decimal commas', SEMICOLONS],
    ['grouped thousands with decimal commas', SEMICOLONS.replace('1200', '1.200')],
    ['grouped thousands', CLEAN.replace('1200', '"1,200"')],
    ['semicolons and decimal points', CLEAN.replaceAll(',', ';').replace('10.5', '10.500')],
    ['tabs', CLEAN.replaceAll(',', '\t')],
    ['a BOM and CRLF', `\ufeff${CLEAN.replaceAll('\n', '\r\n')}`],
    ['mixed line ends', `${HEADER}\r\n${ONE}\n${TWO}\r\n`],
    ['capitals', CLEAN.toUpperCase()],
    ['lower case', CLEAN.toLowerCase()],
    ['spaces around cells', CLEAN.replaceAll(',', ' , ')],
    ['quotes everywhere', CLEAN.replace(/[^,\n]+/g, '"$&"')],
    ['blank rows', `\n${HEADER}\n\n${ONE}\n,,,,\n  \n${TWO}\n\n`],
    ['a title', `Trades, March 2026\n\nExported by the desk\n${CLEAN}`],
    ['a title and CRLF', `Trades\n\n${CLEAN}`.replaceAll('\n', '\r\n')],
    ['two files joined', `${HEADER}\n${ONE}\n${HEADER}\n${TWO}`],
    ['unsorted rows', `${HEADER}\n${TWO}\n${ONE}\n`],
    ['float noise', CLEAN.replace('10.5', '10.500000000000002')],
  ])('%s', async (_, text) => {
    expect(await read(text)).toEqual(EXPECTED);
  });

  it.each([
    ['2026-03-13 14:30:00'],
    ['2026-03-13 22:30:00 +0800'],
    ['2026-03-13T09:30:00-05:00'],
    ['2026/3/13 14:30'],
    ['13.03.2026 14:30:00,000'],
    ['13/03/2026 14:30:00'],
    ['3/13/26 2:30:00 PM'],
    ['13-Mar-2026 14:30:00'],
    ['20260313-14:30:00.000'],
    ['20260313T143000Z'],
    ['20260313143000000'],
    ['1773412200'],
    ['1773412200.000'],
    ['1773412200000'],
    ['1773412200000000'],
    ['1773412200000000999'],
    ['03/12/2026 23:30', { dateOrder: 'mdy', timezone: 'Pacific/Honolulu' }, '2026-03-13T09:30'],
    ['10:30:00', { date: 20260313, timezone: 'America/New_York' }],
    ['143000', { date: '2026-03-13' }],
    ['52200.0', { date: '2026-03-13', timeUnit: 's' }],
  ])('the time %s', async (time, source = {}, expected = '2026-03-13T14:30') => {
    expect(await read(`time,price,quantity\n"${time}",1,2`, source)).toEqual([`${expected}:00.000Z ABC trade 1x2`]);
  });

  it("takes times without a zone in the calendar's", async () => {
    expect(await read(CLEAN.replaceAll('Z', '').replaceAll('T14', ' 10'), {}, { calendar: 'us-equity' })).toEqual(
      EXPECTED,
    );
  });
});

describe('bad input is named with its cure', () => {
  const many = `${ONE}\n`.repeat(5000);
  it.each([
    [
      `Title\n${HEADER}\n\n${many}${TWO.replace('10.25', 'abc')}`,
      /csv, row 5004: "price" is "abc", which is not a number/,
    ],
    [`${HEADER}\n${TWO}\n${many}\n${ONE.replace('1200', '-1')}`, /row 5004: "quantity" is "-1", which is negative/],
    [`${CLEAN}2026-03-13T14:30:02Z,ABC,10`, /row 4 has 3 cells instead of 5/],
    [`${CLEAN}${TWO.replace('10.25', '10,25')}`, /row 4 has 6 cells instead of 5/],
    [`${HEADER}\n${ONE.replace('ABC', '"ABC')}\n${TWO}\n`, /row 2 opens a quote/],
    [CLEAN.replace('14:30:01', '25:30:01'), /row 3: "time" is "2026-03-13T25:30:01Z", which is not a time/],
    [CLEAN.replace('10.25', ''), /row 3: "price" is "", which is not a number/],
    [CLEAN.replace('sell', 'short'), /row 3: "side" is "short"/],
    [CLEAN.replace('Z,ABC', 'Z,'), /row 2: "symbol" is "", which names no symbol/],
    [CLEAN.replace('10.25', '10.123456789'), /row 3.*raise priceDecimals \(now 8\) of ABC on sim/],
    [CLEAN.replace('1200', '1e13'), /row 2.*lower quantityDecimals/],
    ['time,price,quantity\n02/03/2026 10:00,1,1', /set "dateOrder"/],
    ['time,price,quantity\n10:00:00,1,1', /a time of day; set "date"/],
    ['time,price,quantity\n1.77341E+15,1,1', /a spreadsheet has rounded/],
    ['time;price;quantity\n2026-03-02 10:00;1,234;1', /set "decimal"/],
    ['time;price;quantity\n2026-03-02 10:00;17;1.200', /the point in "1.200" may mark decimals or thousands/],
    ['time,price,Price,quantity\n2026-03-02 10:00,1,2,1', /"Price" twice/],
    ['when,px\n2026-03-02,1', /no known layout. Found the columns "when", "px". Books need/],
    ['time,open,close,volume\n2026-03-02 10:00,1,1,1', /holds candles/],
    [CLEAN.replaceAll('ABC', 'XYZ'), /holds XYZ, but nothing for ABC on sim/],
    [`${HEADER}\n`, /no book or trade/],
    ['', /holds no rows/],
  ])('case %#', async (text, message) => {
    await expect(read(text)).rejects.toMatchObject({ name: 'InputError', message: expect.stringMatching(message) });
  });

  it('refuses a gzip file that was cut short', async () => {
    const rows = Array.from({ length: 40_000 }, (_, index) => `${1773412200000 + index},ABC,10,${index + 1},buy\n`);
    const whole = gzipSync(`${HEADER}\n${rows.join('')}`);
    expect((await readEvents([files.write(whole, 'whole.csv.gz')])).data.eventCount).toBe(40_000);
    await expect(readEvents([files.write(whole.subarray(0, -2000), 'cut.csv.gz')])).rejects.toThrow(
      /cut.csv.gz cannot be read/,
    );
  });

  it('refuses a path that matches nothing, and a file that is not Parquet', async () => {
    await expect(readEvents([files.path('none*.csv')])).rejects.toThrow('no such file');
    await expect(readEvents([files.write(CLEAN, 'text.parquet')])).rejects.toThrow('not a whole Parquet file');
  });
});

it('holds large sizes of a coin that is counted to eight decimals', async () => {
  const lines = await read(CLEAN.replace('1200', '2500000.12345678'), {}, { lotSize: '0.00000001' });
  expect(lines[0]).toContain('10.5x2500000.12345678');
});

it('keeps the order of the rows across the pieces that a long file is read in', async () => {
  // At 33 bytes a row, the first 2 MiB end in a chunk so short that DuckDB would hold it back if it could.
  const sizes = Array.from({ length: 70_000 }, (_, index) => 1_000_000 + index);
  const rows = sizes.map((size) => `1773412200000,ABC,10,${size},buy\n`);
  const lines = await read(`${HEADER}\n${rows.join('')}`);
  expect(lines.findIndex((line, index) => !line.endsWith(`x${sizes[index]}`))).toBe(-1);
  await expect(read(`${HEADER}\n${rows.with(63_540, rows[0].replace('buy', 'bye')).join('')}`)).rejects.toThrow(
    'row 63542: "side" is "bye"',
  );
});

describe('quotes in a column that is not read', () => {
  const withNotes = (notes) =>
    `${HEADER},note\n${Array.from({ length: 300 }, (_, index) => `${ONE},${notes[index] ?? 'fine'}\n`).join('')}`;

  it.each([
    ['5" disk'],
    ['"5" disk'],
    ['"5" or "6" disk'],
    ['"two\n\n""lines"""'],
    [' "two\nlines" '],
    ['"a,""b"",\n"'],
  ])('%j costs no row, and shifts no later message', async (note) => {
    const text = withNotes({ 150: note, 160: '"x"' });
    expect(await read(`${text}${TWO.replace(',3,', ',"3,000",')},\n`)).toHaveLength(301);
    await expect(read(`${text}${TWO.replace('10.25', 'abc')},\n`)).rejects.toThrow(
      `row ${text.split('\n').length}: "price" is "abc"`,
    );
  });

  it.each([
    [{ 5: '"see below' }, 7],
    [{ 200: '"see below' }, 202],
    [{ 200: '"5" or 6" disk' }, 202],
    [{ 150: '"one', 200: '"two' }, 152],
    [{ 150: '"one', 200: '"two"' }, 152],
  ])('one that stays open is refused: %j', async (notes, row) => {
    await expect(read(withNotes(notes))).rejects.toThrow(`row ${row} opens a quote`);
  });
});

it('shows all of a broken cell that has two lines', async () => {
  await expect(read(CLEAN.replace('sell', '"sell\nmore"'))).rejects.toThrow('row 3: "side" is "sell\\nmore"');
});

it('takes a row that begins with # or END for a comment only if it has no time', async () => {
  const text = `id,${HEADER}\n#1001,${ONE.replace('1200', '"1,200"')}\n# checked, twice\nEND,${TWO}\nEND\n`;
  expect(await read(text)).toEqual(EXPECTED);
});
