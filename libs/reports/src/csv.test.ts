import { expect, it } from 'vitest';
import { csvCell, csvTable } from './csv';

it.each(['=1+1', '+1', '-1+1', '-A', '@SUM(A1)', ' =1', '\tx', '\rx', '＝1'])(
  'keeps %j from being a formula',
  (text) => {
    expect(csvCell(text)).toBe(`'${text}`);
  },
);

it.each(['-1', '-0.25', '600519', 'BTC-PERP', 'a=b', ''])('leaves %j as it is', (text) => {
  expect(csvCell(text)).toBe(text);
});

it('quotes text that a spreadsheet would split, and leaves missing figures empty', () => {
  const row = { a: 'x;=1', b: 'say "hi", twice', c: null, d: -2, unlisted: 1 };
  expect(csvTable(['a', 'b', 'c', 'd', 'e'], [row])).toBe('a,b,c,d,e\n"x;=1","say ""hi"", twice",,-2,\n');
});
