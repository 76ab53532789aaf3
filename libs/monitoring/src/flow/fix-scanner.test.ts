import fc from 'fast-check';
import { expect, test } from 'vitest';
import { fixMessage, fixOrder } from '../../../../test/support/fix-log';
import { FixScanner } from './fix-scanner';
import type { FlowOrder } from './order';

const AT = '2026-03-02T14:30:10Z';

function scan(log: string, { pieceLength = Infinity, verify = true } = {}) {
  const orders: FlowOrder[] = [];
  const scanner = new FixScanner((order) => orders.push(order), verify);
  const bytes = Buffer.from(log).toString('latin1');
  for (let at = 0; at < bytes.length; at += pieceLength) scanner.push(bytes.slice(at, at + pieceLength));
  scanner.push('', true);
  return { orders, symbols: orders.map(({ symbol }) => symbol), leftOut: scanner.leftOut };
}

test('any separator, prefix, line end and size of piece gives the same orders', () => {
  const symbols = ['IBM', 'BRK.B', 'Ünï'];
  const style = fc.record({
    separator: fc.constantFrom('\x01', '|', ';'),
    prefix: fc.constantFrom('', '20260302-14:30:10.123 : ', '<FIX.4.2:DESK->BROKER, incoming> ('),
    ending: fc.constantFrom('', '\n', '\r\n', ')\n'),
    pieceLength: fc.integer({ min: 1, max: 400 }),
    dropsLastSeparator: fc.boolean(),
  });
  const property = fc.property(style, ({ separator, prefix, ending, pieceLength, dropsLastSeparator }) => {
    const messages = symbols.flatMap((it) => [fixMessage('0', {}, separator), fixOrder(AT, it, {}, separator)]);
    const log = messages.map((it) => prefix + (dropsLastSeparator ? it.slice(0, -1) : it) + ending).join('');
    const found = scan(log, { pieceLength });
    expect([found.symbols, found.leftOut]).toEqual([symbols, {}]);
  });
  fc.assert(property, { seed: 6 });
});

test('a message that is cut off anywhere is counted, and the next one is read', () => {
  const whole = fixOrder(AT, 'IBM');
  for (let length = '8=FIX.4.2|9='.length; length < whole.length - 1; length++) {
    const { symbols, leftOut } = scan(whole.slice(0, length) + fixOrder(AT, 'XOM') + whole.slice(0, length));
    expect([symbols, leftOut]).toEqual([['XOM'], { truncated: 2 }]);
  }
});

test('a wrong checksum is counted, unless checksums are ignored', () => {
  const log = fixOrder(AT, 'IBM').replace('IBM', 'IBN');
  expect(scan(log)).toMatchObject({ symbols: [], leftOut: { badChecksum: 1 } });
  expect(scan(log, { verify: false }).symbols).toEqual(['IBN']);
});

test('a checksum over the printable separator is right too', () => {
  const text = '8=FIX.4.4|9=36|35=D|55=IBM|60=20260302-14:30:10|';
  const checksum = String(Buffer.from(text).reduce((sum, byte) => sum + byte, 0) % 256).padStart(3, '0');
  expect(scan(`${text}10=${checksum}|`).symbols).toEqual(['IBM']);
});

test('free text and raw data are not read as fields', () => {
  expect(scan(fixOrder(AT, 'IBM', { 58: 'FIX.4.2 is old; sell|now' }, '|')).symbols).toEqual(['IBM']);
  const { orders } = scan(fixOrder(AT, 'IBM', { 95: 14, 96: 'x\x0110=000\x0143=Y\x01' }));
  expect(orders).toMatchObject([{ symbol: 'IBM', isResend: false }]);
});

test("no field is carried over from one message's to the next", () => {
  const { orders, leftOut } = scan(
    fixOrder(AT, 'BRK', { 43: 'Y', 65: 'B' }) + fixOrder(AT, 'IBM') + fixOrder(AT, 'X', { 60: undefined }),
  );
  expect(orders).toMatchObject([
    { symbol: 'BRK.B', isResend: true },
    { symbol: 'IBM', isResend: false },
  ]);
  expect(leftOut).toEqual({ noTime: 1 });
});

test.each([
  ['20260302-14:30:59', '2026-03-02T14:30Z'],
  ['20260302-14:30:59.999999999999', '2026-03-02T14:30Z'],
  ['20161231-23:59:60', '2016-12-31T23:59Z'],
  ['20240229-00:00:00.000', '2024-02-29T00:00Z'],
])('the time %s is in the minute %s', (stamp, minute) => {
  expect(scan(fixOrder(AT, 'IBM', { 60: stamp })).orders[0]!.time).toBe(Date.parse(minute) * 1000);
});

test.each(['20260230-14:30:00', '20261302-14:30:00', '20260302-24:00:00', '14:30:00'])('%s is no time', (stamp) => {
  expect(scan(fixOrder(AT, 'IBM', { 60: stamp })).leftOut).toEqual({ badTime: 1 });
});

test('ids differ by sender, by day and by every order', () => {
  const [one, again, ...others] = scan(
    fixOrder(AT, 'IBM', { 11: 'A' }) +
      fixOrder(AT, 'IBM', { 11: 'A', 43: 'Y' }) +
      fixOrder(AT, 'IBM', { 11: 'A', 49: 'OTHER' }) +
      fixOrder('2026-03-03T14:30:10Z', 'IBM', { 11: 'A' }) +
      Array.from({ length: 20_000 }, () => fixOrder(AT, 'IBM')).join(''),
  ).orders.map(({ id }) => id);
  expect(again).toBe(one);
  expect(new Set([one, ...others]).size).toBe(others.length + 1);
});
